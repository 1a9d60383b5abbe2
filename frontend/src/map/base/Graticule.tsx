import type { FeatureCollection } from "geojson";
import type { GeoJSONSource, LngLatBounds } from "maplibre-gl";
import { useEffect } from "react";
import { useMap } from "../context";
import { collection, feature } from "../geometry";
import { FONT, haloed, NO_FEATURES, type Style, useSource } from "../layers";

const STEPS_DEG = [0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30];
const MOST_LINES_IN_VIEW = 7;

const style: Style = (palette) => ({
  ground: { slot: "ground", type: "background", paint: { "background-color": palette.ground } },
  lines: { slot: "ground", type: "line", paint: { "line-color": palette.graticule } },
  labels: {
    slot: "ground",
    type: "symbol",
    layout: {
      "symbol-placement": "line",
      "symbol-spacing": 500,
      "text-field": ["get", "label"],
      "text-font": FONT,
      "text-size": 11,
    },
    paint: haloed(palette, palette.placeName),
  },
});

/** Round values that cover a range, and as much again on each side so that they are there while the map is dragged. */
function ticks(low: number, high: number): number[] {
  const span = high - low;
  const step = STEPS_DEG.find((step) => span / step <= MOST_LINES_IN_VIEW) ?? 60;
  const first = Math.floor((low - span) / step);
  return Array.from({ length: Math.ceil((3 * span) / step) + 2 }, (_, i) => Number(((first + i) * step).toFixed(4)));
}

function graticule(view: LngLatBounds): FeatureCollection {
  const lons = ticks(view.getWest(), view.getEast()).filter((lon) => Math.abs(lon) <= 360);
  const lats = ticks(view.getSouth(), view.getNorth()).filter((lat) => Math.abs(lat) <= 90);
  const line = (coordinates: number[][], degrees: number, hemispheres: string) =>
    feature(
      { type: "LineString", coordinates },
      { label: `${Number(Math.abs(degrees).toFixed(4))}° ${hemispheres[degrees < 0 ? 1 : 0]}` },
    );
  return collection([
    ...lats.map((lat) =>
      line(
        lons.map((lon) => [lon, lat]),
        lat,
        "NS",
      ),
    ),
    ...lons.map((lon) =>
      line(
        lats.map((lat) => [lon, lat]),
        ((lon + 540) % 360) - 180,
        "EW",
      ),
    ),
  ]);
}

/** Lines of latitude and longitude under everything else, so the map is never blank. */
export function Graticule() {
  const map = useMap();
  useSource("graticule", NO_FEATURES, style);
  useEffect(() => {
    const redraw = () => void map.getSource<GeoJSONSource>("graticule")?.setData(graticule(map.getBounds()));
    const subscription = map.on("moveend", redraw);
    redraw();
    return () => subscription.unsubscribe();
  }, [map]);
  return null;
}
