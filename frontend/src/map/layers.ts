import type { Feature } from "geojson";
import type { GeoJSONSource, LayerSpecification, MapLibreMap, SourceSpecification } from "maplibre-gl";
import { useEffect } from "react";
import { useMap } from "./context";
import { collection, unwrapped } from "./geometry";
import { type Palette, usePalette } from "./palette";

/** The drawing order, from the bottom. A layer names its slot, so the order does not depend on what loads first. */
export const SLOTS = [
  "ground",
  "base",
  "tiles",
  "relief",
  "heat",
  "areas",
  "routes",
  "tracks",
  "labels",
  "markers",
] as const;

type WithoutSource<T> = T extends unknown ? Omit<T, "id" | "source"> : never;
export type Layer = WithoutSource<LayerSpecification> & { slot: (typeof SLOTS)[number] };
/** Layers by name. Define a style at module level: a new function redraws its source. */
export type Style = (palette: Palette) => Record<string, Layer>;

export const FONT = ["Inter Variable"];
export const BOLD_FONT = ["Inter SemiBold", "Inter Variable"];

export const haloed = (palette: Palette, colour = palette.ink) => ({
  "text-color": colour,
  "text-halo-color": palette.halo,
  "text-halo-width": 1.6,
});

/** For points with a `number` and a `colour`. */
export const numberedDiscs: Style = ({ halo }) => ({
  disc: {
    slot: "markers",
    type: "circle",
    paint: {
      "circle-color": ["get", "colour"],
      "circle-radius": 10,
      "circle-stroke-color": halo,
      "circle-stroke-width": 1.5,
    },
  },
  number: {
    slot: "markers",
    type: "symbol",
    layout: { "text-field": ["get", "number"], "text-font": BOLD_FONT, "text-size": 12, "text-allow-overlap": true },
    paint: { "text-color": halo },
  },
});

/** Keeps a source on the map while the component is mounted, drawn in the day or night palette. */
export function useSource(id: string, source: SourceSpecification, style: Style) {
  const map = useMap();
  const palette = usePalette();

  useEffect(() => {
    map.addSource(id, source);
    return () => {
      removeLayers(map, id);
      map.removeSource(id);
    };
  }, [map, id, source]);

  useEffect(() => {
    for (const [name, { slot, ...layer }] of Object.entries(style(palette))) {
      const drawnFrom = layer.type === "background" ? {} : { source: id };
      map.addLayer({ ...layer, ...drawnFrom, id: `${id}/${name}` } as LayerSpecification, slot);
    }
    return () => removeLayers(map, id);
  }, [map, id, source, style, palette]);
}

function removeLayers(map: MapLibreMap, sourceId: string) {
  for (const id of map.getLayersOrder()) if (id.startsWith(`${sourceId}/`)) map.removeLayer(id);
}

// Simplifying would drop a figure-of-eight outline, whose signed area is about zero, just when it must be seen.
export const NO_FEATURES: SourceSpecification = { type: "geojson", data: collection([]), tolerance: 0 };

/** Draws features. Memoise them: each new array is sent to the map's worker. Layer ids are `id/name`. */
export function useFeatures(id: string, features: Feature[], style: Style) {
  const map = useMap();
  useSource(id, NO_FEATURES, style);
  useEffect(() => {
    void map.getSource<GeoJSONSource>(id)?.setData(unwrapped(collection(features)));
  }, [map, id, features]);
}
