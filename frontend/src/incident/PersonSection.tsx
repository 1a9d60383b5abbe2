import { Text, Textarea, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";
import { api, send } from "@/api/client";
import { Dialog } from "@/ui/Dialog";
import { EditForm } from "@/ui/EditForm";
import { percent } from "@/ui/format";
import { NumberField } from "@/ui/NumberField";
import { Section, SectionButton } from "@/ui/Section";
import { type IncidentPath, useIncident, useIsCoordinator } from "./context";

export function PersonSection() {
  const { person } = useIncident();
  const edit = useIsCoordinator() && (
    <Dialog
      title="Missing person"
      trigger={(open) => (
        <SectionButton aria-label="Edit the missing person" onClick={open}>
          Edit
        </SectionButton>
      )}
    >
      {(close) => <PersonForm onDone={close} />}
    </Dialog>
  );
  return (
    <Section
      title="Missing person"
      hint={!person.description && "No description yet. It goes on every task sheet."}
      action={edit}
    >
      {(person.name || person.description) && (
        <Text size="sm" style={{ whiteSpace: "pre-line" }}>
          <Text inherit span fw={600} display="block">
            {person.name}
          </Text>
          {person.description}
        </Text>
      )}
      <Text size="xs" c="dimmed">
        Chance that the phone is on and with them: {percent(person.phone_transmits, 0)}.
      </Text>
    </Section>
  );
}

function PersonForm({ onDone }: { onDone: () => void }) {
  const { person, revision } = useIncident();
  const [name, setName] = useInputState(person.name);
  const [description, setDescription] = useInputState(person.description);
  const [phonePercent, setPhonePercent] = useState<number | undefined>(Math.round(100 * person.phone_transmits));
  const save = (path: IncidentPath, seen: number) =>
    send(
      api.PUT("/api/v1/incidents/{incident_id}/person", {
        params: { path, query: { seen_revision: seen } },
        body: { ...person, name, description, phone_transmits: Number(phonePercent) / 100 },
      }),
    );
  return (
    <EditForm version={revision} save={save} theirs={`${person.name}\n${person.description}`} onDone={onDone}>
      <TextInput label="Name" data-autofocus value={name} onChange={setName} />
      <Textarea
        label="Description"
        description="Looks, clothes, and how to approach them. It goes on every task sheet."
        autosize
        minRows={3}
        value={description}
        onChange={setDescription}
      />
      <NumberField
        label="Chance that the phone is on and with them (%)"
        description="A silent flight cannot lower a place by more than this."
        required
        min={1}
        max={99}
        value={phonePercent}
        onChange={setPhonePercent}
      />
    </EditForm>
  );
}
