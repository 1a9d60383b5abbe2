import type { MapLibreMap } from "maplibre-gl";
import { createContext, use } from "react";

export const MapContext = createContext<MapLibreMap | null>(null);

export function useMap(): MapLibreMap {
  const map = use(MapContext);
  if (!map) throw new Error("useMap needs a MapView around it.");
  return map;
}
