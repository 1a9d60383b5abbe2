import { Button, Group, NativeSelect, Text, Textarea, TextInput } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { useState } from "react";
import { api, inForm, send } from "@/api/client";
import { useChoices } from "@/api/install";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { percent, words } from "@/ui/format";
import { NumberField } from "@/ui/NumberField";
import { Section, SectionButton } from "@/ui/Section";
import { useChange, useIncident, useIsCoordinator } from "./context";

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
  const assumptions = `Category: ${words(person.category)}. Terrain: ${words(person.terrain)}. Chance that the phone is on and with them: ${percent(person.phone_transmits, 0)}.`;
  return (
    <Section title="Missing person" hint={assumptions} action={edit}>
      {(person.name || person.description) && (
        <Text size="sm" style={{ whiteSpace: "pre-line" }}>
          <Text inherit span fw={600} display="block">
            {person.name}
          </Text>
          {person.description}
        </Text>
      )}
    </Section>
  );
}

function PersonForm({ onDone }: { onDone: () => void }) {
  const choices = useChoices();
  const [person, set] = useSetState(useIncident().person);
  const [phonePercent, setPhonePercent] = useState<number | undefined>(Math.round(100 * person.phone_transmits));
  const save = useChange(
    (path) =>
      send(
        api.PUT("/api/v1/incidents/{incident_id}/person", {
          params: { path },
          body: { ...person, phone_transmits: Number(phonePercent) / 100 },
        }),
      ),
    { ...inForm, onSuccess: onDone },
  );
  const options = (current: string, names: string[] = []) =>
    [...new Set([...names, current])].map((value) => ({ value, label: words(value) }));
  return (
    <Form onSubmit={save.mutate} error={save.error}>
      <TextInput
        label="Name"
        data-autofocus
        value={person.name}
        onChange={(event) => set({ name: event.target.value })}
      />
      <Textarea
        label="Description"
        autosize
        minRows={3}
        value={person.description}
        onChange={(event) => set({ description: event.target.value })}
      />
      <Group grow>
        <NativeSelect
          label="Category"
          data={options(person.category, choices?.categories)}
          value={person.category}
          onChange={(event) => set({ category: event.target.value })}
        />
        <NativeSelect
          label="Terrain"
          data={options(person.terrain, choices?.terrains)}
          value={person.terrain}
          onChange={(event) => set({ terrain: event.target.value })}
        />
      </Group>
      <Text size="xs" c="dimmed">
        {choices?.statistics_credit}
      </Text>
      <NumberField
        label="Chance that the phone is on and with them (%)"
        description="A silent flight cannot lower a place by more than this."
        required
        min={1}
        max={99}
        value={phonePercent}
        onChange={setPhonePercent}
      />
      <Button type="submit" loading={save.isPending}>
        Save
      </Button>
    </Form>
  );
}
