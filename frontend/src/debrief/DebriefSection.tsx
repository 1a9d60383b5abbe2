import { SegmentedControl } from "@mantine/core";
import { useState } from "react";
import type { Task } from "@/tasks/queries";
import { Section } from "@/ui/Section";
import { PodDebrief } from "./PodDebrief";
import { TrackDebrief } from "./TrackDebrief";

const WAYS = { "Type a POD": PodDebrief, "Upload a track": TrackDebrief };

export function DebriefSection({ task, onDone }: { task: Task; onDone: () => void }) {
  const [way, setWay] = useState<keyof typeof WAYS>(task.debrief?.pod === null ? "Upload a track" : "Type a POD");
  const Debrief = WAYS[way];
  const replaced = task.debrief ? "the earlier debrief" : "any positions that they shared";
  return (
    <Section
      title={`Debrief of task ${task.number}`}
      hint={`${task.resource.name} searched ${task.name} and found nobody. This replaces ${replaced}.`}
    >
      <SegmentedControl
        aria-label="How to debrief"
        data={Object.keys(WAYS) as (keyof typeof WAYS)[]}
        value={way}
        onChange={setWay}
      />
      <Debrief task={task} onDone={onDone} />
    </Section>
  );
}
