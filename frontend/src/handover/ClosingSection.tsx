import { Alert, Button, Group, Radio, Text, Textarea } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";
import { api, inForm, type Schemas, send } from "@/api/client";
import { useChange, useIncident, useIsCoordinator } from "@/incident/context";
import { PositionField, useReadPosition } from "@/incident/PositionField";
import { useRetract } from "@/log/queries";
import { isOpen, useTasks } from "@/tasks/queries";
import { bringIntoView, Form } from "@/ui/Form";
import { dateAndTime, position } from "@/ui/format";
import { Section, SectionButton } from "@/ui/Section";
import { EraseButton } from "./EraseButton";
import { useProgress } from "./queries";

type Closure = Schemas["ClosureRead"];

export const OUTCOMES: Record<Closure["outcome"], string> = { found: "Found", suspended: "Suspended" };

export function ClosingSection() {
  const progress = useProgress().data;
  const isExercise = useIncident().is_exercise;
  const canEdit = useIsCoordinator();
  const [closing, setClosing] = useState(false);
  if (!progress || progress.closure || !canEdit) return null;
  return (
    <Section
      title="End of the search"
      hint="Close it with a find or a suspension. Personal data can then be erased."
      action={closing && <SectionButton onClick={() => setClosing(false)}>Cancel</SectionButton>}
    >
      {closing ? (
        <ClosingForm onDone={() => setClosing(false)} />
      ) : (
        <Group gap="xs" grow>
          <Button variant="default" px="xs" onClick={() => setClosing(true)}>
            Close the incident
          </Button>
          {isExercise && <EraseButton />}
        </Group>
      )}
    </Section>
  );
}

/** How the search ended. It stands first on its tab. */
export function ClosedSection() {
  const zone = useIncident().time_zone;
  const canEdit = useIsCoordinator();
  const { closure, erased } = useProgress().data ?? {};
  const retract = useRetract();
  if (!closure) return null;
  const { outcome, place, closed_at: closedAt, note, revision } = closure;
  return (
    <Section title="The incident is closed">
      <Alert ref={bringIntoView} color={outcome === "found" ? "teal" : "yellow"} title={OUTCOMES[outcome]} p="sm">
        <Text size="sm" style={{ whiteSpace: "pre-line" }}>
          {place && `At ${position(place)}. `}Closed {dateAndTime(closedAt, zone)}.{note && `\n${note}`}
          {erased && "\nNames, descriptions and notes have been erased."}
        </Text>
      </Alert>
      {canEdit && (
        <Group gap="xs" grow>
          <Button variant="default" loading={retract.isPending} onClick={() => retract.mutate(revision)}>
            Reopen
          </Button>
          <EraseButton />
        </Group>
      )}
    </Section>
  );
}

function ClosingForm({ onDone }: { onDone: () => void }) {
  const stillOut = (useTasks().data ?? []).filter(isOpen).map((task) => task.resource.name);
  const readPosition = useReadPosition();
  const [outcome, setOutcome] = useState<Closure["outcome"]>("found");
  const [place, setPlace] = useState("");
  const [note, setNote] = useInputState("");
  const close = useChange(
    async (path) => {
      const body = { outcome, note, place: outcome === "found" && place.trim() ? await readPosition(place) : null };
      await send(api.POST("/api/v1/incidents/{incident_id}/closure", { params: { path }, body }));
    },
    { ...inForm, onSuccess: onDone },
  );
  return (
    <Form onSubmit={close.mutate} error={close.error}>
      <Radio.Group aria-label="Outcome" value={outcome} onChange={setOutcome}>
        <Radio value="found" label="The person was found" autoFocus />
        <Radio value="suspended" label="The search is suspended" mt="xs" />
      </Radio.Group>
      {outcome === "found" && (
        <PositionField label="Found at" value={place} onChange={setPlace} pickHint="Click where they were found." />
      )}
      <Textarea label="Note" autosize minRows={2} value={note} onChange={setNote} />
      {stillOut.length > 0 && (
        <Alert color="yellow" p="xs">
          Still out: {stillOut.join(", ")}. Call them in, since their phone pages stop working.
        </Alert>
      )}
      <Button ref={bringIntoView} type="submit" loading={close.isPending}>
        Close the incident
      </Button>
    </Form>
  );
}
