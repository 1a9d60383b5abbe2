import { useState } from "react";
import { api, send } from "@/api/client";
import { point } from "@/map/geometry";
import { zoomTo } from "@/map/store";
import { EditForm } from "@/ui/EditForm";
import { Figure, Figures } from "@/ui/Figures";
import { dateAndTime, position } from "@/ui/format";
import { Section, SectionButton } from "@/ui/Section";
import { TimeField } from "@/ui/TimeField";
import { type IncidentPath, useIncident, useIsCoordinator } from "./context";
import { PositionField, useReadPosition } from "./PositionField";

const TITLE = "Last known point";
const FIRST_ZOOM = 13.5;

const lastSeen = (time: string | null, zone: string) => (time ? dateAndTime(time, zone) : "Not given");

export function LastKnownPointSection() {
  const { last_known_point: lastKnown, time_zone: zone } = useIncident();
  const canEdit = useIsCoordinator();
  const [moving, setMoving] = useState(false);

  if (canEdit && (moving || !lastKnown)) {
    return (
      <Section
        title={TITLE}
        hint={`Where the person was last seen or traced. ${lastKnown ? "Moving it keeps all sectors, tasks and searches." : "The map starts from here."}`}
      >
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
          {lastSeen(lastKnown.seen_at, zone)}
        </Figure>
      </Figures>
    </Section>
  );
}

function PlaceForm({ onDone }: { onDone: () => void }) {
  const { last_known_point: before, time_zone: zone, revision } = useIncident();
  const [text, setText] = useState(before ? position(before) : "");
  const [seenAt, setSeenAt] = useState(before?.seen_at ?? null);
  const readPosition = useReadPosition();
  async function place(path: IncidentPath, seen: number) {
    const body = { ...(await readPosition(text)), seen_at: seenAt };
    const params = { path, query: { seen_revision: seen } };
    await send(api.PUT("/api/v1/incidents/{incident_id}/last-known-point", { params, body }));
    zoomTo([point(body)], FIRST_ZOOM);
  }
  return (
    <EditForm
      version={revision}
      save={place}
      theirs={before && `${position(before)}, last seen ${lastSeen(before.seen_at, zone)}`}
      verb="Place the point"
      onDone={before ? onDone : undefined}
    >
      <PositionField
        label="Position"
        required
        value={text}
        onChange={setText}
        pickHint="Click where the person was last known to be."
      />
      <TimeField label="Last seen" timeZone={zone} defaultValue={before?.seen_at ?? null} onChange={setSeenAt} />
    </EditForm>
  );
}
