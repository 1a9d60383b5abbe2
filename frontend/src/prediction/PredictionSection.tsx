import { Button, Group, NativeSelect, Text } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { IconRoute } from "@tabler/icons-react";
import { useState } from "react";
import { api, type Schemas, send } from "@/api/client";
import { useChoices } from "@/api/install";
import { useTab } from "@/app/tab";
import { type IncidentPath, refetch, useIncident, useIsCoordinator } from "@/incident/context";
import { useSituation } from "@/live/store";
import { usePlans } from "@/plan/queries";
import { EditForm } from "@/ui/EditForm";
import { Figure, Figures } from "@/ui/Figures";
import { Fold } from "@/ui/Fold";
import { dateAndTime, distance, percent, words } from "@/ui/format";
import { Section } from "@/ui/Section";
import { TimeField } from "@/ui/TimeField";
import { Hazards } from "./Hazards";
import { LookAhead } from "./LookAhead";

export function PredictionSection() {
  const { last_known_point: lastKnown } = useIncident();
  const prediction = useSituation("prediction");
  const credit = useChoices()?.statistics_credit;
  const canEdit = useIsCoordinator();
  const unplanned = usePlans().data?.length === 0;
  const [, setTab] = useTab();
  const [draftNumber, setDraftNumber] = useState(0);
  if (!lastKnown) return null;
  return (
    <Section title="Prediction" hint="Where people like this one tend to go.">
      {canEdit && <Assumptions key={draftNumber} point={lastKnown} onDone={() => setDraftNumber(draftNumber + 1)} />}
      {prediction && (
        <>
          <Figures>
            {prediction.rings.map(({ share, radius_m }) => (
              <Figure key={share} label={`${percent(share, 0)} within`} size="sm">
                {distance(radius_m)}
              </Figure>
            ))}
          </Figures>
          {prediction.moving && <LookAhead />}
          {canEdit && unplanned && (
            <Button variant="light" leftSection={<IconRoute size={16} />} onClick={() => setTab("plan")}>
              Plan first routes
            </Button>
          )}
          <div>
            <Hazards hazards={prediction.hazards} />
            <Fold title="What this rests on">
              <Text size="sm">{prediction.basis}</Text>
              <Text size="xs" c="dimmed">
                {credit}
              </Text>
            </Fold>
          </div>
        </>
      )}
    </Section>
  );
}

interface Props {
  point: NonNullable<Schemas["IncidentRead"]["last_known_point"]>;
  onDone: () => void;
}

/** What the user has changed. The rest follows the incident. */
interface Changes {
  category?: string;
  terrain?: string;
  seenAt?: string | null;
  /** The time field starts afresh with each saved time, until it is typed in. */
  timeKey?: string;
}

function Assumptions({ point, onDone }: Props) {
  const { person, time_zone: zone, revision } = useIncident();
  const choices = useChoices();
  const [changes, set] = useSetState<Changes>({});
  const { category, terrain, seenAt, timeKey } = {
    ...person,
    seenAt: point.seen_at,
    timeKey: String(point.seen_at),
    ...changes,
  };
  async function save(path: IncidentPath, seen: number) {
    const params = { path, query: { seen_revision: seen } };
    if (seenAt !== point.seen_at) {
      const body = { ...point, seen_at: seenAt };
      await send(api.PUT("/api/v1/incidents/{incident_id}/last-known-point", { params, body }));
    }
    if (category !== person.category || terrain !== person.terrain)
      await send(api.PUT("/api/v1/incidents/{incident_id}/person", { params, body: { ...person, category, terrain } }));
    // The form stays on show, and must not go back to the old values meanwhile.
    await refetch(path.incident_id, "incident");
  }
  const lastSeen = point.seen_at ? `last seen ${dateAndTime(point.seen_at, zone)}` : "no time last seen";
  const options = (current: string, names: string[] = []) =>
    [...new Set([...names, current])]
      .toSorted(new Intl.Collator("en", { numeric: true }).compare)
      .map((value) => ({ value, label: words(value) }));

  return (
    <EditForm
      version={revision}
      save={save}
      theirs={`${words(person.category)}, ${words(person.terrain)}, ${lastSeen}`}
      verb="Update the prediction"
      untouched={Object.keys(changes).length === 0}
      onDone={onDone}
    >
      <Group grow gap="xs">
        <NativeSelect
          label="Category"
          data={options(category, choices?.categories)}
          value={category}
          onChange={(event) => set({ category: event.target.value })}
        />
        <NativeSelect
          label="Terrain"
          data={options(terrain, choices?.terrains)}
          value={terrain}
          onChange={(event) => set({ terrain: event.target.value })}
        />
      </Group>
      <TimeField
        key={timeKey}
        label="Time last seen"
        hint="With it, the map follows a person who is still walking."
        timeZone={zone}
        defaultValue={point.seen_at}
        onChange={(seenAt) => set({ seenAt, timeKey })}
      />
    </EditForm>
  );
}
