import type { FeatureCollection } from "geojson";
import type { ExpressionSpecification, SourceSpecification } from "maplibre-gl";
import { useMemo } from "react";
import { FONT, haloed, type Layer, type Style, useSource } from "../layers";

const MAIN_ROADS = ["motorway", "trunk", "primary", "secondary", "tertiary"];

const is = (...layers: string[]): ExpressionSpecification => ["in", ["get", "layer"], ["literal", layers]];

const fill = (layer: string, colour: string, minzoom = 0): Layer => ({
  slot: "base",
  type: "fill",
  minzoom,
  filter: ["all", is(layer), ["==", ["geometry-type"], "Polygon"]],
  paint: { "fill-color": colour },
});

const line = (layer: string, colour: string, width: number | ExpressionSpecification, dashes?: number[]): Layer => ({
  slot: "base",
  type: "line",
  filter: is(layer),
  layout: { "line-join": "round", "line-cap": dashes ? "butt" : "round" },
  paint: {
    "line-color": colour,
    "line-width": width,
    "line-opacity": ["case", ["has", "tunnel"], 0.3, 1],
    ...(dashes && { "line-dasharray": dashes }),
  },
});

function streetWidth(edgePx: number): ExpressionSpecification {
  const byClass = (main: number, other: number): ExpressionSpecification => [
    "match",
    ["get", "kind"],
    MAIN_ROADS,
    main + edgePx,
    other + edgePx,
  ];
  return ["interpolate", ["exponential", 1.6], ["zoom"], 11, byClass(1, 0.3), 15, byClass(5, 2.5), 19, byClass(30, 18)];
}

const style: Style = (palette) => ({
  builtUp: fill("built_up", palette.builtUp),
  open: fill("open", palette.open),
  forest: fill("forest", palette.forest),
  water: fill("water", palette.water),
  waterways: line("waterway", palette.waterLine, 1.6),
  buildings: fill("building", palette.building, 12.5),
  paths: line("path", palette.path, ["interpolate", ["linear"], ["zoom"], 12, 0.5, 17, 1.5], [3, 2]),
  streetEdges: line("street", palette.streetEdge, streetWidth(1.4)),
  streets: line("street", palette.street, streetWidth(0)),
  railways: line("railway", palette.railway, 2, [5, 2]),
  powerLines: line("power", palette.railway, 0.8, [10, 2, 2, 2]),
  names: {
    slot: "base",
    type: "symbol",
    minzoom: 13.5,
    filter: is("street", "path", "waterway"),
    layout: { "symbol-placement": "line", "text-field": ["get", "name"], "text-font": FONT, "text-size": 11 },
    paint: haloed(palette, palette.placeName),
  },
});

/** The incident's own streets and land cover. Given an address, the map's worker fetches them, off this thread. */
export function IncidentMapData({ data, attribution }: { data: string | FeatureCollection; attribution: string }) {
  const source = useMemo<SourceSpecification>(
    () => ({ type: "geojson", data, attribution, maxzoom: 16 }),
    [data, attribution],
  );
  useSource("map-data", source, style);
  return null;
}
