import type { FeatureCollection } from "geojson";
import type { ExpressionSpecification, SourceSpecification } from "maplibre-gl";
import { useMemo } from "react";
import { FONT, haloed, type Style, useSource } from "../layers";

const IS_BOLD: ExpressionSpecification = ["==", ["get", "layer"], "bold_height"];

const style: Style = (palette) => ({
  lines: {
    slot: "relief",
    type: "line",
    minzoom: 10.5,
    paint: { "line-color": palette.relief, "line-opacity": 0.55, "line-width": ["case", IS_BOLD, 1.2, 0.5] },
  },
  heights: {
    slot: "relief",
    type: "symbol",
    minzoom: 12,
    filter: IS_BOLD,
    layout: {
      "symbol-placement": "line",
      "text-field": ["get", "name"],
      "text-font": FONT,
      "text-size": 11,
    },
    paint: haloed(palette, palette.relief),
  },
});

export function HeightLines({ id, data }: { id: string; data: string | FeatureCollection }) {
  const source = useMemo<SourceSpecification>(() => ({ type: "geojson", data, maxzoom: 15 }), [data]);
  useSource(`height-lines-${id}`, source, style);
  return null;
}
