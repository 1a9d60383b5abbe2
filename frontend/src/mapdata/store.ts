import { create } from "zustand";
import { useConfig } from "@/api/install";
import { useIncident } from "@/incident/context";

export const BASES = { online: "OpenStreetMap, online", tiles: "Tile file", streets: "The incident's map data" };
export type Base = keyof typeof BASES;

export const useMapChoices = create<{ base?: Base; showHeat: boolean }>(() => ({ showHeat: true }));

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
