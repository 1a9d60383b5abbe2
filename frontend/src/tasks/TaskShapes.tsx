import type { ExpressionSpecification } from "maplibre-gl";
import { useMemo } from "react";
import { feature } from "@/map/geometry";
import { BOLD_FONT, haloed, type Style, useFeatures } from "@/map/layers";
import { type Palette, seriesColour } from "@/map/palette";
import type { Task } from "./queries";

export const taskColour = (palette: Palette, overdue: boolean) => (overdue ? palette.danger : seriesColour(palette, 1));

const style: Style = (palette) => {
  const [late, usual] = [taskColour(palette, true), taskColour(palette, false)];
  const colour: ExpressionSpecification = ["case", ["get", "overdue"], late, usual];
  const width = (px: number): ExpressionSpecification => ["case", ["get", "selected"], px + 2, px];
  return {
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
  const features = useMemo(
    () =>
      tasks.map(({ id, geometry, resource, state }) =>
        feature(geometry, { name: resource.name, overdue: state === "overdue", selected: id === selectedId }),
      ),
    [tasks, selectedId],
  );
  useFeatures("tasks", features, style);
  return null;
}
