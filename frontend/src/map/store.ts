import type { Geometry } from "geojson";
import { create } from "zustand";
import { type Bounds, boundsOf } from "./geometry";

interface MapState {
  /** What the camera was last asked to show. */
  focus?: { bounds: Bounds; maxZoom: number };
}

export const useMapStore = create<MapState>(() => ({}));

export function zoomTo(geometries: Geometry[], maxZoom = 15) {
  const bounds = boundsOf(geometries);
  if (bounds) useMapStore.setState({ focus: { bounds, maxZoom } });
}
