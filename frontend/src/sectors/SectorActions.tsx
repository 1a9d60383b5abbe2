import { Button, Checkbox, Group, SimpleGrid, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { LineString } from "geojson";
import { useState } from "react";
import { api, inForm, send } from "@/api/client";
import { type IncidentPath, useChange, useIsCoordinator } from "@/incident/context";
import { useRetract } from "@/log/queries";
import { zoomTo } from "@/map/store";
import { startTool } from "@/map/tools/store";
import { useWhyDialog } from "@/replay/WhyDialog";
import { confirm } from "@/ui/confirm";
import { Dialog } from "@/ui/Dialog";
import { EditForm } from "@/ui/EditForm";
import { Form } from "@/ui/Form";
import { area } from "@/ui/format";
import { SectionButton } from "@/ui/Section";
import { type Sector } from "./queries";

/** Sends the revision that was seen, so that the server refuses to overwrite someone else's change. */
const save = (path: IncidentPath, { id, revision, name, geometry }: Sector) =>
  send(
    api.PUT("/api/v1/incidents/{incident_id}/sectors/{sector_id}", {
      params: { path: { ...path, sector_id: id } },
      body: { revision, name, geometry },
    }),
  );

const splitAlong = (path: IncidentPath, { sector, line }: { sector: Sector; line: LineString }) =>
  send(
    api.POST("/api/v1/incidents/{incident_id}/sectors/{sector_id}/split", {
      params: { path: { ...path, sector_id: sector.id } },
      body: { revision: sector.revision, line },
    }),
  );

export function SectorActions({ sector, others }: { sector: Sector; others: Sector[] }) {
  const reshape = useChange(save);
  const split = useChange(splitAlong);
  const retract = useRetract();
  const { explain, dialog } = useWhyDialog();
  const looks = (
    <>
      <SectionButton px="xs" onClick={() => zoomTo([sector.geometry], 17)}>
        Show
      </SectionButton>
      <SectionButton px="xs" onClick={() => explain(sector.id, sector.name)}>
        Why this POA?
      </SectionButton>
      {dialog}
    </>
  );
  if (!useIsCoordinator()) return <Group gap={6}>{looks}</Group>;

  const startReshaping = () =>
    startTool({
      kind: "reshape",
      hint: `Drag the corners of ${sector.name}.`,
      area: sector.geometry,
      snapTo: others.map((other) => other.geometry),
      onDone: (geometry) => reshape.mutate({ ...sector, geometry }),
    });
  const startSplitting = () =>
    startTool({
      kind: "line",
      hint: `Draw a line right across ${sector.name}, then press Finish.`,
      onDone: (line) => split.mutate({ sector, line }),
    });
  const askToDelete = () =>
    confirm({
      title: `Delete sector ${sector.name}?`,
      consequence: "Its ground becomes part of the rest of the world (ROW). You can undo this in the log.",
      verb: "Delete",
      onConfirm: () => retract.mutate(sector.revision),
    });

  return (
    <Group gap={6}>
      {looks}
      <SectionButton px="xs" onClick={startReshaping}>
        Reshape
      </SectionButton>
      <SectionButton px="xs" onClick={startSplitting}>
        Split
      </SectionButton>
      {others.length > 0 && (
        <Dialog
          title="Merge sectors"
          trigger={(open) => (
            <SectionButton px="xs" onClick={open}>
              Merge
            </SectionButton>
          )}
        >
          {(close) => <MergeForm sector={sector} others={others} onDone={close} />}
        </Dialog>
      )}
      <Dialog
        title="Rename sector"
        trigger={(open) => (
          <SectionButton px="xs" onClick={open}>
            Rename
          </SectionButton>
        )}
      >
        {(close) => <RenameForm sector={sector} onDone={close} />}
      </Dialog>
      <SectionButton px="xs" onClick={askToDelete}>
        Delete
      </SectionButton>
    </Group>
  );
}

function RenameForm({ sector, onDone }: { sector: Sector; onDone: () => void }) {
  const [name, setName] = useInputState(sector.name);
  return (
    <EditForm
      version={sector.revision}
      save={(path, revision) => save(path, { ...sector, revision, name })}
      theirs={`${sector.name}, ${area(sector.area_m2)}`}
      onDone={onDone}
    >
      <TextInput label="Name" required data-autofocus value={name} onChange={setName} />
    </EditForm>
  );
}

function MergeForm({ sector, others, onDone }: { sector: Sector; others: Sector[]; onDone: () => void }) {
  const [chosen, setChosen] = useState<string[]>([]);
  const merge = useChange(
    (path) => {
      const body = { sector_ids: [sector.id, ...chosen.map(Number)] };
      return send(api.POST("/api/v1/incidents/{incident_id}/sectors/merge", { params: { path }, body }));
    },
    { ...inForm, onSuccess: onDone },
  );
  return (
    <Form onSubmit={merge.mutate} error={merge.error}>
      <Checkbox.Group
        label={`Merge ${sector.name} with`}
        description="Probability and searches stay with the ground, so nothing is lost."
        value={chosen}
        onChange={setChosen}
      >
        <SimpleGrid cols={4} mt="sm">
          {others.map(({ id, name }) => (
            <Checkbox key={id} value={String(id)} label={name} />
          ))}
        </SimpleGrid>
      </Checkbox.Group>
      <Button type="submit" disabled={chosen.length === 0} loading={merge.isPending}>
        Merge
      </Button>
    </Form>
  );
}
