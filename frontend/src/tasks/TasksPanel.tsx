import { Button } from "@mantine/core";
import { useState } from "react";
import { DebriefSection } from "@/debrief/DebriefSection";
import { useIsClosed } from "@/handover/queries";
import { useIsCoordinator } from "@/incident/context";
import { count } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { Rows } from "@/ui/Rows";
import { Section, SectionButton } from "@/ui/Section";
import { FirstRoutesSection } from "./FirstRoutesSection";
import { NewTaskSection } from "./NewTaskSection";
import { isOpen, useFreeResources, useTasks } from "./queries";
import { ResourcesSection } from "./ResourcesSection";
import { TaskRow } from "./TaskRow";
import { WhatNextSection } from "./WhatNextSection";

const LATEST_DEBRIEFED = 4;

/** The whole tab, since a form that needs the map takes its place. */
export function TasksPanel() {
  const query = useTasks();
  const isClosed = useIsClosed();
  const canAssign = useIsCoordinator() && !isClosed;
  const anyFree = useFreeResources().length > 0;
  const [writing, setWriting] = useState<"new task" | number>();
  const [showAll, setShowAll] = useState(false);

  const tasks = query.data ?? [];
  const debriefing = tasks.find((task) => task.id === writing);
  if (writing === "new task") return <NewTaskSection onDone={() => setWriting(undefined)} />;
  if (debriefing) return <DebriefSection task={debriefing} onDone={() => setWriting(undefined)} />;

  const out = tasks.filter(isOpen).toSorted((a, b) => Date.parse(a.due_at) - Date.parse(b.due_at));
  const back = tasks.filter((task) => !isOpen(task)).toReversed();
  const shown = [...out, ...(showAll ? back : back.slice(0, LATEST_DEBRIEFED))];
  return (
    <>
      {canAssign && <FirstRoutesSection />}
      <Section
        title="Tasks"
        hint={
          tasks.length > 0
            ? `${out.length} out, ${back.length} debriefed. Click one for its sheet or its debrief.`
            : "A task sends one resource to a sector, a line or a planned route."
        }
        action={canAssign && anyFree && <SectionButton onClick={() => setWriting("new task")}>New task</SectionButton>}
      >
        <Loaded query={query}>
          {() => (
            <Rows>
              {shown.map((task) => (
                <TaskRow key={task.id} task={task} onDebrief={() => setWriting(task.id)} />
              ))}
            </Rows>
          )}
        </Loaded>
        {shown.length < tasks.length && (
          <Button variant="default" size="xs" onClick={() => setShowAll(true)}>
            Show {count(tasks.length - shown.length, "older task")}
          </Button>
        )}
      </Section>
      {!isClosed && <WhatNextSection />}
      <ResourcesSection />
    </>
  );
}
