import { Badge, Group, NativeSelect, Text, TextInput } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { IconPencil, IconTrash } from "@tabler/icons-react";
import { api, type Schemas, send } from "@/api/client";
import { type IncidentPath, useIsCoordinator } from "@/incident/context";
import { useRetract } from "@/log/queries";
import { useStations } from "@/stations/queries";
import { confirm } from "@/ui/confirm";
import { Dialog } from "@/ui/Dialog";
import { EditForm } from "@/ui/EditForm";
import { KM_H_PER_M_S } from "@/ui/format";
import { IconButton } from "@/ui/IconButton";
import { Loaded } from "@/ui/Loaded";
import { NumberField } from "@/ui/NumberField";
import { Row, Rows } from "@/ui/Rows";
import { Section, SectionButton } from "@/ui/Section";
import { Term } from "@/ui/Term";
import { addResource, type Resource, useResourceDefaults, useResources } from "./queries";
import { describeResource, freeName, RESOURCE_TYPES, speedKmH } from "./words";

export function ResourcesSection() {
  const resources = useResources();
  const add = useIsCoordinator() && (
    <Dialog title="Add a resource" trigger={(open) => <SectionButton onClick={open}>Add a resource</SectionButton>}>
      {(close) => <ResourceForm onDone={close} />}
    </Dialog>
  );
  return (
    <Section
      title="Resources"
      hint={resources.data?.length === 0 && "The foot teams, dogs, vehicles, robots and drones at hand."}
      action={add}
    >
      <Loaded query={resources}>
        {(list) => (
          <Rows>
            {list.map((resource) => (
              <ResourceRow key={resource.id} resource={resource} />
            ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}

function ResourceRow({ resource }: { resource: Resource }) {
  const canEdit = useIsCoordinator();
  const retract = useRetract();
  const isFree = resource.on_task === null;
  const askToRemove = () =>
    confirm({
      title: `Remove ${resource.name}?`,
      consequence: "What it has searched still counts. You can undo this in the log.",
      verb: "Remove",
      onConfirm: () => retract.mutate(resource.revision),
    });
  return (
    <Row title={resource.name} detail={describeResource(resource)}>
      <Badge color={isFree ? "teal" : "gray"}>{isFree ? "Free" : `Task ${resource.on_task}`}</Badge>
      {canEdit && (
        <Dialog
          title={resource.name}
          trigger={(open) => <IconButton label={`Edit ${resource.name}`} icon={IconPencil} onClick={open} />}
        >
          {(close) => <ResourceForm before={resource} onDone={close} />}
        </Dialog>
      )}
      {canEdit && isFree && <IconButton label={`Remove ${resource.name}`} icon={IconTrash} onClick={askToRemove} />}
    </Row>
  );
}

/** What the user has changed. The rest follows the resource as it was, or the defaults of its type. */
interface Changes {
  name?: string;
  type?: Resource["type"];
  searchers?: number;
  kmH?: number;
  sweepWidthM?: number;
  flightId?: number;
}

function ResourceForm({ before, onDone }: { before?: Resource; onDone: () => void }) {
  const others = useResources().data ?? [];
  const stations = useStations().data?.filter(
    ({ flight_id, retracted, simulated }) => flight_id === before?.flight_id || !(retracted || simulated),
  );
  const [changes, set] = useSetState<Changes>({});
  const type = changes.type ?? before?.type ?? "foot";
  const defaults = useResourceDefaults().data?.[type];
  const usual = before?.type === type ? before : defaults;
  const { name, searchers, kmH, sweepWidthM, flightId } = {
    name: before?.name ?? freeName(type, others),
    searchers: usual?.searchers,
    kmH: usual && speedKmH(usual.speed_m_s),
    sweepWidthM: usual?.sweep_width_m,
    flightId: before?.flight_id,
    ...changes,
  };

  function save(path: IncidentPath, revision?: number) {
    const body: Schemas["ResourceCreate"] = {
      name,
      type,
      searchers,
      speed_m_s: kmH && kmH / KM_H_PER_M_S,
      sweep_width_m: sweepWidthM,
      flight_id: (type === "drone" && flightId) || null,
    };
    if (!revision) return addResource(path, body);
    const params = { path: { ...path, revision } };
    return send(api.PUT("/api/v1/incidents/{incident_id}/resources/{revision}", { params, body }));
  }
  return (
    <EditForm
      version={before?.revision}
      save={save}
      theirs={before && `${before.name}: ${describeResource(before)}`}
      verb={before ? "Save" : "Add"}
      onDone={onDone}
    >
      <Group grow>
        <NativeSelect
          label="Type"
          data-autofocus
          data={Object.entries(RESOURCE_TYPES).map(([value, { label }]) => ({ value, label }))}
          value={type}
          onChange={(event) => set({ type: event.target.value as Resource["type"] })}
        />
        <TextInput
          label="Name"
          required
          withAsterisk={false}
          value={name}
          onChange={(event) => set({ name: event.target.value })}
        />
      </Group>
      <Group grow align="start" gap="xs">
        <NumberField
          label="Searchers"
          required
          allowDecimal={false}
          min={1}
          max={200}
          value={searchers}
          onChange={(value) => set({ searchers: value })}
        />
        <NumberField
          label="Speed (km/h)"
          required
          min={0.1}
          max={360}
          value={kmH}
          onChange={(value) => set({ kmH: value })}
        />
        <NumberField
          label="Sweep width (m)"
          required
          min={1}
          max={2000}
          value={sweepWidthM}
          onChange={(value) => set({ sweepWidthM: value })}
        />
      </Group>
      <Text size="xs" c="dimmed">
        <Term name="Sweep width" /> is for each searcher, side by side. The usual figures: {defaults?.basis}
      </Text>
      {type === "drone" && stations && stations.length > 0 && (
        <NativeSelect
          label="Ground station"
          description="Its live coverage is then replaced by the debrief, and not counted twice."
          data={[
            { value: "", label: "None" },
            ...stations.map((station) => ({ value: String(station.flight_id), label: station.name })),
          ]}
          value={flightId ?? ""}
          onChange={(event) => set({ flightId: Number(event.target.value) })}
        />
      )}
    </EditForm>
  );
}
