import type { ExpressionSpecification } from "maplibre-gl";
import { useMemo } from "react";
import { feature } from "@/map/geometry";
import { BOLD_FONT, haloed, type Style, useFeatures } from "@/map/layers";
import { type Palette, seriesColour, usePalette } from "@/map/palette";
import type { Task } from "./queries";

/** Routes cross and share streets, so each task has a colour of its own until it is overdue. */
export const taskColour = (palette: Palette, task: Task) =>
  task.state === "overdue" ? palette.danger : seriesColour(palette, task.number - 1);

const style: Style = (palette) => {
  const colour: ExpressionSpecification = ["get", "colour"];
  const width = (px: number): ExpressionSpecification => ["case", ["get", "selected"], px + 2, px];
  return {
    // A name on a border could mean either side of it.
    inside: {
      slot: "areas",
      type: "fill",
      filter: ["==", ["geometry-type"], "Polygon"],
      paint: { "fill-color": colour, "fill-opacity": 0.08 },
    },
    halo: {
      slot: "routes",
      type: "line",
      layout: { "line-join": "round" },
      paint: { "line-color": palette.halo, "line-width": width(5.5), "line-opacity": 0.7 },
    },
    line: {
      slot: "routes",
      type: "line",
      layout: { "line-join": "round" },
      paint: { "line-color": colour, "line-width": width(2.5) },
    },
    name: {
      slot: "labels",
      type: "symbol",
      layout: {
        "symbol-placement": "line",
        "symbol-spacing": 200,
        "text-field": ["get", "name"],
        "text-font": BOLD_FONT,
        "text-size": 13,
        "text-max-angle": 100,
        "text-rotation-alignment": "viewport",
      },
      paint: { ...haloed(palette), "text-color": colour, "text-halo-width": 2.2 },
    },
  };
};

/** Each task's route or outline, with the name of who has it. */
export function TaskShapes({ tasks, selectedId }: { tasks: Task[]; selectedId: number | null }) {
  const palette = usePalette();
  const features = useMemo(
    () =>
      tasks.map((task) =>
        feature(task.geometry, {
          name: task.resource.name,
          colour: taskColour(palette, task),
          selected: task.id === selectedId,
        }),
      ),
    [tasks, selectedId, palette],
  );
  useFeatures("tasks", features, style);
  return null;
}
