import { Button, Group } from "@mantine/core";
import { useState } from "react";
import { api, inForm, send } from "@/api/client";
import { point } from "@/map/geometry";
import { zoomTo } from "@/map/store";
import { Figure, Figures } from "@/ui/Figures";
import { Form } from "@/ui/Form";
import { dateAndTime, position } from "@/ui/format";
import { Section, SectionButton } from "@/ui/Section";
import { TimeField } from "@/ui/TimeField";
import { useChange, useIncident, useIsCoordinator } from "./context";
import { PositionField, useReadPosition } from "./PositionField";

const TITLE = "Last known point";
const FIRST_ZOOM = 13.5;

export function LastKnownPointSection() {
  const { last_known_point: lastKnown, time_zone: zone } = useIncident();
  const canEdit = useIsCoordinator();
  const [moving, setMoving] = useState(false);

  if (canEdit && (moving || !lastKnown)) {
    return (
      <Section title={TITLE} hint="Where the person was last seen or traced. The map starts from here.">
        <PlaceForm onDone={() => setMoving(false)} />
      </Section>
    );
  }
  if (!lastKnown) return <Section title={TITLE} hint="The coordinator has not placed it yet." />;
  return (
    <Section title={TITLE} action={canEdit && <SectionButton onClick={() => setMoving(true)}>Move</SectionButton>}>
      <Figures>
        <Figure label="Latitude, longitude" size="sm">
          {position(lastKnown)}
        </Figure>
        <Figure label="Last seen" size="sm">
          {lastKnown.seen_at ? dateAndTime(lastKnown.seen_at, zone) : "Not given"}
        </Figure>
      </Figures>
    </Section>
  );
}

function PlaceForm({ onDone }: { onDone: () => void }) {
  const { last_known_point: before, time_zone: zone } = useIncident();
  const [text, setText] = useState(before ? position(before) : "");
  const [seenAt, setSeenAt] = useState(before?.seen_at ?? null);
  const readPosition = useReadPosition();
  const place = useChange(
    async (path) => {
      const { lat, lon } = await readPosition(text);
      const body = { lat, lon, seen_at: seenAt };
      await send(api.PUT("/api/v1/incidents/{incident_id}/last-known-point", { params: { path }, body }));
      zoomTo([point(body)], FIRST_ZOOM);
    },
    { ...inForm, onSuccess: onDone },
  );
  return (
    <Form onSubmit={place.mutate} error={place.error}>
      <PositionField
        label="Position"
        required
        value={text}
        onChange={setText}
        pickHint="Click where the person was last known to be."
      />
      <TimeField label="Last seen" timeZone={zone} defaultValue={before?.seen_at ?? null} onChange={setSeenAt} />
      <Group gap="xs" grow>
        <Button type="submit" loading={place.isPending}>
          Place the point
        </Button>
        {before && (
          <Button variant="default" onClick={onDone}>
            Cancel
          </Button>
        )}
      </Group>
    </Form>
  );
}
