import { Button, Group, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { LineString } from "geojson";
import { api, inForm, send } from "@/api/client";
import { type IncidentPath, useChange, useIsCoordinator } from "@/incident/context";
import { useRetract } from "@/log/queries";
import { zoomTo } from "@/map/store";
import { startTool } from "@/map/tools/store";
import { confirm } from "@/ui/confirm";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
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
  const show = (
    <SectionButton px="xs" onClick={() => zoomTo([sector.geometry], 17)}>
      Show
    </SectionButton>
  );
  if (!useIsCoordinator()) return show;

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
      {show}
      <SectionButton px="xs" onClick={startReshaping}>
        Reshape
      </SectionButton>
      <SectionButton px="xs" onClick={startSplitting}>
        Split
      </SectionButton>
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
  const rename = useChange(save, { ...inForm, onSuccess: onDone });
  return (
    <Form onSubmit={() => rename.mutate({ ...sector, name })} error={rename.error}>
      <TextInput label="Name" required data-autofocus value={name} onChange={setName} />
      <Button type="submit" loading={rename.isPending}>
        Save
      </Button>
    </Form>
  );
}
