import { Button, Group, Text, Textarea } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";
import { api, send } from "@/api/client";
import { type IncidentPath, useIncident } from "@/incident/context";
import type { Area } from "@/map/geometry";
import { zoomTo } from "@/map/store";
import { startTool } from "@/map/tools/store";
import { PodField } from "@/searches/PodField";
import { useSketchOf } from "@/sketch/store";
import type { Task } from "@/tasks/queries";
import { EditForm } from "@/ui/EditForm";
import { percent } from "@/ui/format";
import { TimeField } from "@/ui/TimeField";

export function PodDebrief({ task, onDone }: { task: Task; onDone: () => void }) {
  const zone = useIncident().time_zone;
  const before = task.debrief;
  const [podPercent, setPodPercent] = useState(before?.pod ? Math.round(100 * before.pod) : undefined);
  const [part, setPart] = useState<Area | null>(before?.part ?? null);
  const [searchedAt, setSearchedAt] = useState(before?.searched_at ?? null);
  const [note, setNote] = useInputState(before?.note ?? "");
  useSketchOf(part);

  const save = (path: IncidentPath, replaces?: number) =>
    send(
      api.POST("/api/v1/incidents/{incident_id}/tasks/{task_id}/debrief", {
        params: { path: { ...path, task_id: task.id }, query: { replaces } },
        body: { pod: Number(podPercent) / 100, part, searched_at: searchedAt, note },
      }),
    );
  function drawPart() {
    zoomTo([task.geometry], 16);
    const hint = "Click round the ground that was searched. What lies outside the task is ignored.";
    startTool({ kind: "polygon", hint, snapTo: [], onDone: setPart });
  }
  return (
    <EditForm version={before?.revision} save={save} theirs={before?.summary} verb="Save the debrief" onDone={onDone}>
      <PodField
        hint={`The effort planned would give about ${percent(task.expected_pod, 0)}.`}
        value={podPercent}
        onChange={setPodPercent}
      />
      <Group gap="xs" wrap="nowrap">
        <Text size="sm" flex={1}>
          {part ? "Only the part drawn earns credit." : "All of the task earns credit."}
        </Text>
        <Button variant="default" size="xs" flex="none" onClick={part ? () => setPart(null) : drawPart}>
          {part ? "Credit all of it" : "Draw the part searched"}
        </Button>
      </Group>
      <TimeField
        label="Searched at"
        hint="Left empty, it is the middle of their time out."
        timeZone={zone}
        defaultValue={before?.searched_at ?? null}
        onChange={setSearchedAt}
      />
      <Textarea
        label="Note"
        placeholder="Light, undergrowth, places that could not be entered"
        autosize
        minRows={2}
        value={note}
        onChange={setNote}
      />
    </EditForm>
  );
}
