import { Badge, Button, Group, Modal, Stack, Text } from "@mantine/core";
import { api, saveFile, type Schemas, send } from "@/api/client";
import { useChange, useIncident, useIsCoordinator } from "@/incident/context";
import { useLive } from "@/live/store";
import { useRetract } from "@/log/queries";
import { Swatch } from "@/map/Legend";
import { usePalette } from "@/map/palette";
import { zoomTo } from "@/map/store";
import { confirm } from "@/ui/confirm";
import { DownloadButton } from "@/ui/DownloadButton";
import { dateAndTime, percent } from "@/ui/format";
import { ChoosableRow } from "@/ui/Rows";
import { SectionButton } from "@/ui/Section";
import { ShareLink } from "@/ui/ShareLink";
import { Term } from "@/ui/Term";
import { isOpen, selectTask, type Task, useSelectedTask } from "./queries";
import { taskColour } from "./TaskShapes";
import { capitalised, TASK_STATES, taskSize } from "./words";

const EXTENSION_MS = 30 * 60_000;

interface Props {
  task: Task;
  onDebrief: () => void;
}

export function TaskRow({ task, onDebrief }: Props) {
  const zone = useIncident().time_zone;
  const canEdit = useIsCoordinator();
  const selected = useSelectedTask((state) => state.id === task.id);
  const { label, color } = TASK_STATES[task.state];
  const isOut = task.state === "under_way" || task.state === "overdue";
  const palette = usePalette();
  const { debrief } = task;
  const outcome =
    debrief &&
    (debrief.pod === null ? "by track" : `POD ${percent(debrief.pod, 0)}${debrief.part ? " in part of it" : ""}`);
  return (
    <ChoosableRow
      title={
        <>
          {isOpen(task) && <Swatch symbol="line" colour={taskColour(palette, task)} scale={0.75} />} Task {task.number}{" "}
          · {task.resource.name}
          <Text span size="xs" c="dimmed" display="block">
            {capitalised(task.name)} ·{" "}
            {isOpen(task) ? `due ${dateAndTime(task.due_at, zone)}` : (outcome ?? "no credit")}
          </Text>
        </>
      }
      aside={
        <Badge component="span" color={color}>
          {label}
        </Badge>
      }
      selected={selected}
      onClick={() => selectTask(selected ? null : task.id)}
    >
      <Stack gap="xs">
        <Text size="sm" style={{ whiteSpace: "pre-line" }}>
          {taskSize(task)}, given {dateAndTime(task.assigned_at, zone)} in period {task.period}.
          {isOpen(task) && (
            <>
              <br />
              Expected <Term name="POD" /> {percent(task.expected_pod, 0)}.
            </>
          )}
          {[task.instructions, task.debrief?.summary, task.debrief?.note].map((line) => line && `\n${line}`)}
        </Text>
        <Group gap={6}>
          {canEdit && isOpen(task) && <BriefingButtons task={task} />}
          {canEdit && (
            <Button size="xs" px="xs" variant={isOut ? "filled" : "default"} onClick={onDebrief}>
              {task.debrief ? "Correct the debrief" : "Debrief"}
            </Button>
          )}
          <SectionButton px="xs" onClick={() => zoomTo([task.geometry], 16)}>
            Show
          </SectionButton>
          {canEdit && isOpen(task) && <OpenTaskButtons task={task} />}
        </Group>
      </Stack>
    </ChoosableRow>
  );
}

function BriefingButtons({ task }: { task: Task }) {
  const params = { path: { incident_id: useIncident().id, task_id: task.id } };
  const link = useChange(() => send(api.POST("/api/v1/incidents/{incident_id}/tasks/{task_id}/link", { params })));
  const printSheet = () =>
    saveFile(api.POST("/api/v1/incidents/{incident_id}/tasks/{task_id}/sheet", { params, parseAs: "blob" }));
  return (
    <>
      <DownloadButton
        size="xs"
        px="xs"
        variant={task.state === "assigned" ? "filled" : "default"}
        download={printSheet}
      >
        Task sheet
      </DownloadButton>
      <SectionButton px="xs" loading={link.isPending} onClick={() => link.mutate()}>
        Phone link
      </SectionButton>
      <Modal opened={link.isSuccess} onClose={link.reset} title={`Task ${task.number} for ${task.resource.name}`}>
        <Text size="sm" mb="sm">
          Let the team scan the code. It opens this task alone, with the person's description, until the debrief.
        </Text>
        {link.data && <ShareLink path={`/task#${link.data.token}`} />}
      </Modal>
    </>
  );
}

function OpenTaskButtons({ task }: { task: Task }) {
  const params = { path: { incident_id: useIncident().id, task_id: task.id } };
  const retract = useRetract();
  const change = useChange((_, changes: Omit<Schemas["TaskChange"], "revision">) => {
    const body = { ...changes, revision: task.revision };
    return send(api.PATCH("/api/v1/incidents/{incident_id}/tasks/{task_id}", { params, body }));
  });
  const extend = () => {
    const from = Math.max(Date.parse(task.due_at), Date.now() + useLive.getState().clockAheadMs);
    change.mutate({ due_at: new Date(from + EXTENSION_MS).toISOString() });
  };
  const askToWithdraw = () =>
    confirm({
      title: `Withdraw task ${task.number}?`,
      consequence: `${task.resource.name} becomes free, and the task's link stops working. If they searched any of it, debrief them instead.`,
      verb: "Withdraw",
      onConfirm: () => retract.mutate(task.revision),
    });
  return (
    <>
      {task.state === "assigned" && (
        <SectionButton px="xs" disabled={change.isPending} onClick={() => change.mutate({ started: true })}>
          Mark under way
        </SectionButton>
      )}
      <SectionButton px="xs" disabled={change.isPending} onClick={extend}>
        30 min more
      </SectionButton>
      <SectionButton px="xs" onClick={askToWithdraw}>
        Withdraw
      </SectionButton>
    </>
  );
}
