import { Button, Group } from "@mantine/core";
import { IconFocusCentered, IconPencilPlus, IconTrash } from "@tabler/icons-react";
import { api, fileBody, type Schemas, send } from "@/api/client";
import { useChange, useIncident, useIsCoordinator } from "@/incident/context";
import { useRetract } from "@/log/queries";
import type { Area } from "@/map/geometry";
import { zoomTo } from "@/map/store";
import { startTool } from "@/map/tools/store";
import { confirm } from "@/ui/confirm";
import { IconButton } from "@/ui/IconButton";
import { Row, Rows } from "@/ui/Rows";
import { Section } from "@/ui/Section";
import { UploadButton } from "@/ui/UploadButton";
import { useZones } from "./queries";

type Zone = Schemas["ZoneRead"];

export function ZonesSection() {
  const zones = useZones().data ?? [];
  const placed = useIncident().last_known_point !== null;
  const canEdit = useIsCoordinator() && placed;
  if (!canEdit && zones.length === 0) return null;
  return (
    <Section title="No-fly zones" hint="New plans, and the advice to pilots, keep out of them.">
      <Rows>
        {zones.map((zone) => (
          <Row key={zone.revision} title={zone.name}>
            <IconButton label={`Show ${zone.name}`} icon={IconFocusCentered} onClick={() => zoomTo([zone.geometry])} />
            {canEdit && <RemoveButton zone={zone} />}
          </Row>
        ))}
      </Rows>
      {canEdit && <AddZones zones={zones} />}
    </Section>
  );
}

function RemoveButton({ zone }: { zone: Zone }) {
  const retract = useRetract();
  const ask = () =>
    confirm({
      title: `Remove ${zone.name}?`,
      consequence: "New routes may then cross it.",
      verb: "Remove",
      onConfirm: () => retract.mutate(zone.revision),
    });
  return <IconButton label={`Remove ${zone.name}`} icon={IconTrash} onClick={ask} />;
}

function AddZones({ zones }: { zones: Zone[] }) {
  const lastNumber = Math.max(0, ...zones.map(({ name }) => Number(/^Zone (\d+)$/.exec(name)?.[1] ?? 0)));
  const draw = useChange((path, geometry: Area) =>
    send(
      api.POST("/api/v1/incidents/{incident_id}/no-fly-zones", {
        params: { path },
        body: { name: `Zone ${lastNumber + 1}`, geometry },
      }),
    ),
  );
  const upload = useChange((path, file: File) =>
    send(
      api.POST("/api/v1/incidents/{incident_id}/no-fly-zones/import", {
        params: { path, query: { filename: file.name } },
        ...fileBody(file),
      }),
    ),
  );
  const startDrawing = () =>
    startTool({
      kind: "polygon",
      hint: "Click each corner of the no-fly zone, then the first again.",
      snapTo: zones.map((zone) => zone.geometry),
      onDone: draw.mutate,
    });
  return (
    <Group gap="xs" grow>
      <Button
        variant="default"
        leftSection={<IconPencilPlus size={16} />}
        loading={draw.isPending}
        onClick={startDrawing}
      >
        Draw a zone
      </Button>
      <UploadButton upload={upload}>Import zones</UploadButton>
    </Group>
  );
}
