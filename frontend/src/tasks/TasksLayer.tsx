import { useMemo } from "react";
import { useTab } from "@/app/tab";
import { LegendEntry } from "@/map/Legend";
import { seriesColour, usePalette } from "@/map/palette";
import { isOpen, useSelectedTask, useTasks } from "./queries";
import { TaskShapes } from "./TaskShapes";

/** Where teams have been sent, on the tabs where they are followed. */
export function TasksLayer() {
  const [tab] = useTab();
  const tasks = useTasks().data;
  const selectedId = useSelectedTask((state) => state.id);
  const palette = usePalette();
  const shown = useMemo(
    () => tasks?.filter((task) => isOpen(task) || task.id === selectedId) ?? [],
    [tasks, selectedId],
  );
  if (!["tasks", "live", "clues"].includes(tab) || shown.length === 0) return null;
  return (
    <>
      <TaskShapes tasks={shown} selectedId={selectedId} />
      <LegendEntry symbol="line" colour={seriesColour(palette, 0)} label="Tasks, a colour each" />
      {shown.some((task) => task.state === "overdue") && (
        <LegendEntry symbol="line" colour={palette.danger} label="Task, overdue" />
      )}
    </>
  );
}
