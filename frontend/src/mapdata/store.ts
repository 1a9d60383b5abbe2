import { create } from "zustand";
import { useConfig } from "@/api/install";
import { useTab } from "@/app/tab";
import { useIncident } from "@/incident/context";

export const BASES = { online: "OpenStreetMap, online", tiles: "Tile file", streets: "The incident's map data" };
export type Base = keyof typeof BASES;

export const OVERLAYS = {
  heat: "Heatmap",
  relief: "Height lines",
  contours: "Likeliest ground",
  rings: "Distance rings",
  hazards: "Water and railways",
};
export type Overlay = keyof typeof OVERLAYS;

export const useMapChoices = create<{ base?: Base } & Partial<Record<Overlay, boolean>>>(() => ({
  heat: true,
  relief: true,
}));

/** Until it is switched on or off, an overlay shows beside the prediction and leaves the other tabs clear. */
export function useOverlay(name: Overlay): boolean {
  const [tab] = useTab();
  return useMapChoices((state) => state[name]) ?? tab === "incident";
}

/** The base maps that can be drawn, best first, and the one in use. */
export function useBase() {
  const files = useIncident().map_files;
  const tileUrl = useConfig()?.tile_url;
  const chosen = useMapChoices((state) => state.base);
  const streets = files.findLast((file) => file.role === "streets");
  const tiles = files.findLast((file) => file.role === "tiles");
  // Real tiles under an invented town would show two different places at once.
  const usable = { online: tileUrl && !streets?.fictional, tiles, streets };
  const available = (Object.keys(BASES) as Base[]).filter((base) => usable[base]);
  return { available, base: available.find((base) => base === chosen) ?? available[0], tileUrl, streets, tiles };
}
