import { type Flavor, layers, namedFlavor } from "@protomaps/basemaps";
import { addProtocol, type SourceSpecification } from "maplibre-gl";
import { Protocol } from "pmtiles";
import { useMemo } from "react";
import { type Style, useSource } from "../layers";
import type { Palette } from "../palette";

export const OSM_CREDIT =
  '© <a href="https://www.openstreetmap.org/copyright" target="_blank" rel="noopener">OpenStreetMap</a> contributors';

addProtocol("pmtiles", new Protocol().tile);

/** Tiles are muted so that the heatmap stands out. At night their lightness is inverted and their hues kept. */
const rasterStyle: Style = ({ night }) => ({
  image: {
    slot: "tiles",
    type: "raster",
    paint: night
      ? {
          "raster-brightness-min": 0.75,
          "raster-brightness-max": 0.03,
          "raster-hue-rotate": 180,
          "raster-saturation": -0.6,
        }
      : { "raster-saturation": -0.45 },
  },
});

export function OnlineTiles({ url }: { url: string }) {
  const source = useMemo<SourceSpecification>(
    () => ({ type: "raster", tiles: [url], tileSize: 256, maxzoom: 19, attribution: OSM_CREDIT }),
    [url],
  );
  useSource("online-tiles", source, rasterStyle);
  return null;
}

/** Protomaps' own night colours are too faint to find a street by. */
const flavour = ({ night, ground, water, building, street, path, placeName }: Palette): Flavor => ({
  ...namedFlavor(night ? "dark" : "light"),
  earth: ground,
  water,
  buildings: building,
  other: path,
  minor_a: street,
  minor_b: street,
  major: street,
  highway: street,
  link: street,
  roads_label_minor: placeName,
  roads_label_major: placeName,
  subplace_label: placeName,
  city_label: placeName,
});

/** Protomaps' layers, less the background, which would hide the graticule, and the icons, which need a sprite server. */
const vectorStyle: Style = (palette) =>
  Object.fromEntries(
    layers("tile-file", flavour(palette), { lang: "en" })
      .filter((layer) => layer.type !== "background" && !(layer.layout && "icon-image" in layer.layout))
      .map((layer) => [layer.id, { ...layer, slot: "tiles" }]),
  );

export function TileFile({ url }: { url: string }) {
  const source = useMemo<SourceSpecification>(
    () => ({ type: "vector", url: `pmtiles://${url}`, attribution: OSM_CREDIT }),
    [url],
  );
  useSource("tile-file", source, vectorStyle);
  return null;
}
