import type { ExpressionSpecification } from "maplibre-gl";
import { BOLD_FONT, haloed, type Style, useFeatures } from "@/map/layers";
import { LegendEntry } from "@/map/Legend";
import { usePalette } from "@/map/palette";
import { useSketchStore } from "./store";

const LEFT_OUT: ExpressionSpecification = ["to-boolean", ["get", "leftOut"]];

const style: Style = (palette) => ({
  ground: {
    slot: "tracks",
    type: "fill",
    filter: ["all", ["!", LEFT_OUT], ["==", ["geometry-type"], "Polygon"]],
    paint: { "fill-color": palette.accent, "fill-opacity": 0.18 },
  },
  halo: { slot: "tracks", type: "line", paint: { "line-color": palette.halo, "line-width": 6, "line-opacity": 0.7 } },
  leftOut: {
    slot: "tracks",
    type: "line",
    filter: LEFT_OUT,
    paint: { "line-color": palette.stale, "line-width": 2, "line-dasharray": [2, 1.5] },
  },
  kept: {
    slot: "tracks",
    type: "line",
    filter: ["!", LEFT_OUT],
    layout: { "line-join": "round" },
    paint: { "line-color": palette.accent, "line-width": 3.5 },
  },
  name: {
    slot: "labels",
    type: "symbol",
    filter: ["has", "name"],
    layout: { "text-field": ["get", "name"], "text-font": BOLD_FONT, "text-size": 14 },
    paint: haloed(palette),
  },
});

export function SketchLayer() {
  const features = useSketchStore((state) => state.features);
  const { accent, stale } = usePalette();
  useFeatures("sketch", features, style);
  return (
    <>
      {features.length > 0 && <LegendEntry symbol="line" colour={accent} label="To be saved" />}
      {features.some(({ properties }) => properties?.leftOut) && (
        <LegendEntry symbol="dashes" colour={stale} label="Left out" />
      )}
    </>
  );
}
