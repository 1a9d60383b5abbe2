import { useComputedColorScheme } from "@mantine/core";

/**
 * Map colours. The base map is kept pale and the heatmap warm, so lines and markers take the cool hues. The heat ramps
 * change steadily in lightness, which keeps their order readable with any colour blindness and in sunlight.
 */
const DAY = {
  night: false,
  ground: "#f1f0eb",
  graticule: "#c9ccd0",
  builtUp: "#e7e4df",
  open: "#e9eed9",
  forest: "#d0e0c6",
  water: "#b3d2e8",
  waterLine: "#7fb0d4",
  building: "#cbc6bf",
  street: "#ffffff",
  streetEdge: "#b9b5ad",
  path: "#8d7f6c",
  relief: "#7a5a34",
  railway: "#73787f",
  placeName: "#4c535c",
  ink: "#141b26",
  halo: "#ffffff",
  sector: "#1c2f4d",
  accent: "#1667d9",
  danger: "#c4161c",
  phone: "#00785a",
  contour: "#6b1d5e",
  stale: "#6b7685",
  series: ["#0b62c4", "#00785a", "#8a3fb5", "#a35200", "#0f7c8f", "#b3246b"],
  heat: ["#fde68a00", "#fcd36a26", "#fbb04a52", "#ee7a3c78", "#c43a5a94", "#5c1675b0"],
};

export type Palette = typeof DAY;

const NIGHT: Palette = {
  night: true,
  ground: "#12171e",
  graticule: "#2c3542",
  builtUp: "#1a2029",
  open: "#171f1d",
  forest: "#15251e",
  water: "#122c44",
  waterLine: "#27557c",
  building: "#323a46",
  street: "#465061",
  streetEdge: "#10141a",
  path: "#786f60",
  relief: "#a58f70",
  railway: "#69727f",
  placeName: "#a6b0bf",
  ink: "#eef2f7",
  halo: "#0b0f14",
  sector: "#c3d0e4",
  accent: "#6cb2ff",
  danger: "#ff7b72",
  phone: "#3fe0ae",
  contour: "#f6d99a",
  stale: "#8591a4",
  series: ["#6cb2ff", "#3fe0ae", "#d0a0f5", "#f5b061", "#67d5e6", "#f78fc0"],
  heat: ["#3b0f7000", "#5b1a8030", "#8a2a8458", "#c9446f78", "#f58a5c90", "#fce8a0b4"],
};

export function usePalette(): Palette {
  return useComputedColorScheme("light", { getInitialValueInEffect: false }) === "dark" ? NIGHT : DAY;
}

export const seriesColour = (palette: Palette, index: number) =>
  palette.series[index % palette.series.length] ?? palette.accent;
