import { Button, Group, NativeSelect, Text } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { IconRoute } from "@tabler/icons-react";
import { api, inForm, type Schemas, send } from "@/api/client";
import { useChoices } from "@/api/install";
import { useTab } from "@/app/tab";
import { useChange, useIncident, useIsCoordinator } from "@/incident/context";
import { useSituation } from "@/live/store";
import { usePlans } from "@/plan/queries";
import { Figure, Figures } from "@/ui/Figures";
import { Fold } from "@/ui/Fold";
import { Form } from "@/ui/Form";
import { distance, percent, words } from "@/ui/format";
import { Section } from "@/ui/Section";
import { TimeField } from "@/ui/TimeField";
import { Hazards } from "./Hazards";
import { LookAhead } from "./LookAhead";

export function PredictionSection() {
  const { last_known_point: lastKnown, person } = useIncident();
  const prediction = useSituation("prediction");
  const credit = useChoices()?.statistics_credit;
  const canEdit = useIsCoordinator();
  const unplanned = usePlans().data?.length === 0;
  const [, setTab] = useTab();
  if (!lastKnown) return null;
  return (
    <Section title="Prediction" hint="Where people like this one tend to go.">
      {canEdit && <Assumptions key={[person.category, person.terrain, lastKnown.seen_at].join()} point={lastKnown} />}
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

function Assumptions({ point }: { point: NonNullable<Schemas["IncidentRead"]["last_known_point"]> }) {
  const { person, time_zone: zone } = useIncident();
  const choices = useChoices();
  const [{ category, terrain, seenAt }, set] = useSetState({ ...person, seenAt: point.seen_at });
  const personChanged = category !== person.category || terrain !== person.terrain;
  const timeChanged = seenAt !== point.seen_at;
  const save = useChange(async (path) => {
    const params = { path };
    if (timeChanged) {
      const body = { ...point, seen_at: seenAt };
      await send(api.PUT("/api/v1/incidents/{incident_id}/last-known-point", { params, body }));
    }
    if (personChanged)
      await send(api.PUT("/api/v1/incidents/{incident_id}/person", { params, body: { ...person, category, terrain } }));
  }, inForm);
  const options = (current: string, names: string[] = []) =>
    [...new Set([...names, current])]
      .toSorted(new Intl.Collator("en", { numeric: true }).compare)
      .map((value) => ({ value, label: words(value) }));

  return (
    <Form onSubmit={save.mutate} error={save.error}>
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
        label="Time last seen"
        hint="With it, the map follows a person who is still walking."
        timeZone={zone}
        defaultValue={point.seen_at}
        onChange={(seenAt) => set({ seenAt })}
      />
      {(personChanged || timeChanged) && (
        <Button type="submit" loading={save.isPending}>
          Update the prediction
        </Button>
      )}
    </Form>
  );
}
