import type { Position } from "geojson";
import type { SnapToCustom } from "terra-draw";
import { type Area, partsOf } from "../geometry";

export const SNAP_DISTANCE_PX = 14;
export const DECIMALS = 9;

/** Terra Draw refuses coordinates with more decimals than it keeps. */
export const rounded = (position: Position) => position.slice(0, 2).map((degrees) => Number(degrees.toFixed(DECIMALS)));

/**
 * Snaps to a corner of the areas if one is near, or else to an edge. Terra Draw's own snapping takes whichever is
 * nearer, which is always the edge, and so leaves slivers at shared corners.
 */
export function snapToAreas(areas: Area[]): SnapToCustom {
  const rings = areas.flatMap(partsOf).flat();
  return ({ containerX: x, containerY: y }, { project }) => {
    let corner = { away: SNAP_DISTANCE_PX, at: undefined as Position | undefined };
    let edge = corner;
    for (const ring of rings) {
      const points = ring.map(([lon = 0, lat = 0]) => ({ lon, lat, ...project(lon, lat) }));
      points.forEach((b, index) => {
        const a = points[index - 1];
        if (!a) return;
        const toCorner = Math.hypot(b.x - x, b.y - y);
        if (toCorner < corner.away) corner = { away: toCorner, at: [b.lon, b.lat] };
        const [dx, dy] = [b.x - a.x, b.y - a.y];
        const share = ((x - a.x) * dx + (y - a.y) * dy) / (dx * dx + dy * dy);
        const toEdge = Math.hypot(a.x + share * dx - x, a.y + share * dy - y);
        if (share > 0 && share < 1 && toEdge < edge.away) {
          edge = { away: toEdge, at: [a.lon + share * (b.lon - a.lon), a.lat + share * (b.lat - a.lat)] };
        }
      });
    }
    const snapped = corner.at ?? edge.at;
    return snapped && rounded(snapped);
  };
}
