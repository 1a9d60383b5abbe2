import type { Polygon, Position } from "geojson";
import type { MapLibreMap } from "maplibre-gl";
import {
  type HexColor,
  TerraDraw,
  TerraDrawLineStringMode,
  TerraDrawPointMode,
  TerraDrawPolygonMode,
  TerraDrawSelectMode,
} from "terra-draw";
import { TerraDrawMapLibreGLAdapter } from "terra-draw-maplibre-gl-adapter";
import { type Area, partsOf } from "../geometry";
import { DECIMALS, rounded, SNAP_DISTANCE_PX, snapToAreas } from "./snapping";
import { stopTool, type Tool } from "./store";

const BLUE: HexColor = "#2b7fff";

export interface Drawing {
  finish: () => void;
  stop: () => void;
}

function modes(snapTo: Area[]) {
  const snapping = { toCustom: snapToAreas(snapTo) };
  const pointerDistance = SNAP_DISTANCE_PX;
  const coordinates = { draggable: true, deletable: true, midpoints: { draggable: true }, snappable: snapping };
  return [
    new TerraDrawPointMode(),
    new TerraDrawLineStringMode({ pointerDistance, styles: { lineStringColor: BLUE, lineStringWidth: 3 } }),
    new TerraDrawPolygonMode({
      snapping,
      pointerDistance,
      showCoordinatePoints: true,
      styles: { outlineColor: BLUE, outlineWidth: 3, fillColor: BLUE, fillOpacity: 0.12 },
    }),
    new TerraDrawSelectMode({
      pointerDistance,
      allowManualDeselection: false,
      keyEvents: null,
      flags: { polygon: { feature: { selfIntersectable: true, coordinates } } },
      styles: {
        selectedPolygonOutlineColor: BLUE,
        selectedPolygonColor: BLUE,
        selectedPolygonFillOpacity: 0.12,
        selectionPointWidth: 7,
      },
    }),
  ];
}

function addRing(draw: TerraDraw, ring: Position[]) {
  const id = draw.getFeatureId();
  const geometry: Polygon = { type: "Polygon", coordinates: [ring.map(rounded)] };
  draw.addFeatures([{ type: "Feature", id, geometry, properties: { mode: "polygon" } }]);
  return id;
}

/** Terra Draw knows no holes or multi-part areas, so each ring is edited as a polygon. Returns a reader of the result. */
function addForReshaping(draw: TerraDraw, area: Area): () => Area {
  const parts = partsOf(area).map((rings) => rings.map((ring) => ({ ring, id: addRing(draw, ring) })));
  const first = parts[0]?.[0];
  if (first && draw.hasFeature(first.id)) draw.selectFeature(first.id);
  return () => ({
    type: "MultiPolygon",
    coordinates: parts.map((rings) =>
      rings.map(
        ({ ring, id }) => (draw.getSnapshotFeature(id)?.geometry as Polygon | undefined)?.coordinates[0] ?? ring,
      ),
    ),
  });
}

/** Runs a tool on the map until it is finished or stopped. */
export function startDrawing(map: MapLibreMap, tool: Tool): Drawing {
  const adapter = new TerraDrawMapLibreGLAdapter({ map, coordinatePrecision: DECIMALS });
  const draw = new TerraDraw({ adapter, modes: modes("snapTo" in tool ? tool.snapTo : []) });
  const stop = () => draw.stop();
  draw.start();
  draw.setMode({ point: "point", line: "linestring", polygon: "polygon", reshape: "select" }[tool.kind]);

  if (tool.kind === "reshape") {
    const reshaped = addForReshaping(draw, tool.area);
    const finish = () => {
      tool.onDone(reshaped());
      stopTool();
    };
    return { finish, stop };
  }

  draw.on("finish", (id) => {
    const geometry = draw.getSnapshotFeature(id)?.geometry;
    stopTool();
    if (tool.kind === "polygon" && geometry?.type === "Polygon") tool.onDone(geometry);
    if (tool.kind === "line" && geometry?.type === "LineString") tool.onDone(geometry);
    if (tool.kind === "point" && geometry?.type === "Point") {
      const [lon = 0, lat = 0] = geometry.coordinates;
      tool.onDone({ lat, lon });
    }
  });
  // Terra Draw ends a shape only on a click or its finish key.
  return { finish: () => map.getCanvas().dispatchEvent(new KeyboardEvent("keyup", { key: "Enter" })), stop };
}

/** Lets the keyboard draw: Terra Draw sees a click in the middle of the map. */
export function clickCentre(map: MapLibreMap) {
  const canvas = map.getCanvas();
  const { x, y, width, height } = canvas.getBoundingClientRect();
  for (const type of ["pointermove", "pointerdown", "pointerup"]) {
    canvas.dispatchEvent(new PointerEvent(type, { clientX: x + width / 2, clientY: y + height / 2, isPrimary: true }));
  }
}
