import type { LineString, Polygon } from "geojson";
import { create } from "zustand";
import type { Area, LatLon } from "../geometry";

/** What the map is being asked for. `snapTo` holds the areas whose corners and edges attract the pointer. */
export type Tool = { hint: string } & (
  | { kind: "point"; onDone: (position: LatLon) => void }
  | { kind: "line"; onDone: (line: LineString) => void }
  | { kind: "polygon"; snapTo: Area[]; onDone: (polygon: Polygon) => void }
  | { kind: "reshape"; area: Area; snapTo: Area[]; onDone: (area: Area) => void }
);

export const useTool = create<{ tool: Tool | null }>(() => ({ tool: null }));

export const startTool = (tool: Tool) => useTool.setState({ tool });
export const stopTool = () => useTool.setState({ tool: null });
