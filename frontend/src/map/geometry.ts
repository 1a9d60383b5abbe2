import { coordAll, coordEach } from "@turf/meta";
import type { Feature, FeatureCollection, GeoJsonProperties, Geometry, MultiPolygon, Point, Polygon } from "geojson";

export type Area = Polygon | MultiPolygon;
export type Bounds = [west: number, south: number, east: number, north: number];
export interface LatLon {
  lat: number;
  lon: number;
}

export const point = ({ lat, lon }: LatLon): Point => ({ type: "Point", coordinates: [lon, lat] });

const METRES_PER_DEGREE = 111_195;
const CIRCLE_SIDES = 72;

export function circle({ lat, lon }: LatLon, radiusM: number): Polygon {
  const north = radiusM / METRES_PER_DEGREE;
  const east = north / Math.cos((lat * Math.PI) / 180);
  const ring = Array.from({ length: CIRCLE_SIDES + 1 }, (_, side) => {
    const angle = (2 * Math.PI * (side % CIRCLE_SIDES)) / CIRCLE_SIDES;
    return [lon + east * Math.cos(angle), lat + north * Math.sin(angle)];
  });
  return { type: "Polygon", coordinates: [ring] };
}

export const feature = (geometry: Geometry, properties: GeoJsonProperties = {}): Feature => ({
  type: "Feature",
  geometry,
  properties,
});

export const collection = (features: Feature[]): FeatureCollection => ({ type: "FeatureCollection", features });

/** The parts of an area, each a list of rings with the outer one first. */
export const partsOf = (area: Area) => (area.type === "Polygon" ? [area.coordinates] : area.coordinates);

/** Longitudes that jump from 180 to -180 would be drawn round the world; this carries them on past 180. */
export function unwrapped(data: FeatureCollection): FeatureCollection {
  let east = false;
  let west = false;
  coordEach(data, ([lon = 0]) => {
    east ||= lon > 90;
    west ||= lon < -90;
  });
  if (!(east && west)) return data;
  const copy = structuredClone(data);
  coordEach(copy, (position) => {
    position[0] = ((position[0] ?? 0) + 360) % 360;
  });
  return copy;
}

export function boundsOf(geometries: Geometry[]): Bounds | undefined {
  const positions = coordAll(unwrapped(collection(geometries.map((geometry) => feature(geometry)))));
  if (positions.length === 0) return undefined;
  return positions.reduce<Bounds>(
    ([west, south, east, north], [lon = 0, lat = 0]) => [
      Math.min(west, lon),
      Math.min(south, lat),
      Math.max(east, lon),
      Math.max(north, lat),
    ],
    [Infinity, Infinity, -Infinity, -Infinity],
  );
}

export const cornersOf = ([west = 0, south = 0, east = 0, north = 0]: number[]): Geometry[] => [
  point({ lon: west, lat: south }),
  point({ lon: east, lat: north }),
];
