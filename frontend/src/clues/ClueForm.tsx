import { Group, SegmentedControl, Switch, Text, Textarea } from "@mantine/core";
import { useInputState, useSetState } from "@mantine/hooks";
import { useState } from "react";
import { api, type Schemas, send } from "@/api/client";
import { type IncidentPath, useIncident } from "@/incident/context";
import { PositionField, useReadPosition } from "@/incident/PositionField";
import { RatingField } from "@/ratings/RatingField";
import { useSectors } from "@/sectors/queries";
import { selectSector } from "@/sectors/store";
import { EditForm } from "@/ui/EditForm";
import { dateAndTime, distance, percent, position } from "@/ui/format";
import { NumberField } from "@/ui/NumberField";
import { TimeField } from "@/ui/TimeField";
import type { Clue } from "./queries";

type Letter = Clue["row_letter"];

const NEUTRAL: Letter = "E";

export const describeClue = (clue: Clue, zone: string) =>
  [
    dateAndTime(clue.seen_at, zone),
    `${position(clue)} ± ${distance(clue.uncertainty_m)}`,
    `credibility ${percent(clue.credibility, 0)}`,
    ...(clue.letters ? ["weighed by letters"] : []),
  ].join(" · ");

export function ClueForm({ before, onDone }: { before?: Clue; onDone: () => void }) {
  const zone = useIncident().time_zone;
  const sectors = useSectors().data?.sectors ?? [];
  const readPosition = useReadPosition();
  const [type, setType] = useState(before?.type ?? "sighting");
  const [place, setPlace] = useState(before ? position(before) : "");
  const [seenAt, setSeenAt] = useState(before?.seen_at ?? null);
  const [uncertaintyM, setUncertaintyM] = useState<number | undefined>(before?.uncertainty_m ?? 100);
  const [crediblePercent, setCrediblePercent] = useState(before && Math.round(100 * before.credibility));
  const [description, setDescription] = useInputState(before?.description ?? "");
  const [byLetters, setByLetters] = useInputState(Boolean(before?.letters));
  const [letters, setLetters] = useSetState<Record<string, Letter>>(before?.letters ?? {});
  const [rowLetter, setRowLetter] = useState(before?.row_letter ?? NEUTRAL);

  async function save(path: IncidentPath, revision?: number) {
    const body: Schemas["ClueCreate"] = {
      ...(await readPosition(place)),
      type,
      seen_at: seenAt,
      uncertainty_m: uncertaintyM,
      credibility: Number(crediblePercent) / 100,
      description,
      letters: byLetters ? Object.fromEntries(sectors.map(({ id }) => [id, letters[id] ?? NEUTRAL])) : null,
      row_letter: rowLetter,
    };
    if (!revision) return send(api.POST("/api/v1/incidents/{incident_id}/clues", { params: { path }, body }));
    const params = { path: { ...path, revision } };
    return send(api.PUT("/api/v1/incidents/{incident_id}/clues/{revision}", { params, body }));
  }
  return (
    <EditForm
      version={before?.revision}
      save={save}
      theirs={
        before && (before.retracted ? "It is retracted." : `${describeClue(before, zone)}\n${before.description}`)
      }
      verb={before ? "Save" : "Put it on the map"}
      onDone={onDone}
    >
      <SegmentedControl<Clue["type"]>
        aria-label="Kind"
        data={[
          { value: "sighting", label: "Someone saw them" },
          { value: "clue", label: "Something was found" },
        ]}
        value={type}
        onChange={setType}
      />
      <PositionField label="Position" required value={place} onChange={setPlace} pickHint="Click where it was." />
      <TimeField
        label="When the person was there"
        hint="Left empty, it is now."
        timeZone={zone}
        defaultValue={before?.seen_at ?? null}
        onChange={setSeenAt}
      />
      <Group grow align="start" gap="xs">
        <NumberField
          label="Uncertainty (m)"
          description="The true place is almost surely this near."
          required
          min={1}
          max={20_000}
          value={uncertaintyM}
          onChange={setUncertaintyM}
        />
        <NumberField
          label="Credibility (%)"
          description="The chance that it is really about this person."
          required
          max={100}
          value={crediblePercent}
          onChange={setCrediblePercent}
        />
      </Group>
      <Textarea
        label="Description"
        placeholder="Who reported it, and what they saw"
        autosize
        minRows={2}
        value={description}
        onChange={setDescription}
      />
      {sectors.length > 0 && (
        <Switch
          label="Weigh the sectors by letter instead"
          description="For a clue that points somewhere else, such as a bus ticket."
          checked={byLetters}
          onChange={setByLetters}
        />
      )}
      {byLetters && (
        <>
          <Text size="sm">A: the clue points strongly here. E: it says nothing. I: it points strongly away.</Text>
          {sectors.map(({ id, name }) => (
            <div key={id} onFocus={() => selectSector(id)}>
              <RatingField
                name={name}
                scale="letters"
                value={letters[id] ?? NEUTRAL}
                onChange={(letter) => setLetters({ [id]: letter as Letter })}
              />
            </div>
          ))}
          <div>
            <RatingField
              name="Rest of the world"
              scale="letters"
              value={rowLetter}
              onChange={(letter) => setRowLetter(letter as Letter)}
            />
          </div>
        </>
      )}
    </EditForm>
  );
}
