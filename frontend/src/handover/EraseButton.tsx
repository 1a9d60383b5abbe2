import { Button, Radio, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { api, inForm, send } from "@/api/client";
import { useChange, useIncident } from "@/incident/context";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";

const TITLE = "Erase personal data";

export function EraseButton() {
  return (
    <Dialog
      title={TITLE}
      trigger={(open) => (
        <Button variant="default" px="xs" onClick={open}>
          {TITLE}
        </Button>
      )}
    >
      {(close) => <EraseForm onDone={close} />}
    </Dialog>
  );
}

function EraseForm({ onDone }: { onDone: () => void }) {
  const incident = useIncident();
  const [extent, setExtent] = useState<"erase" | "delete">("erase");
  const [name, setName] = useInputState("");
  const erase = useChange(
    (path) => send(api.POST(`/api/v1/incidents/{incident_id}/${extent}`, { params: { path }, body: { name } })),
    { ...inForm, onSuccess: extent === "delete" ? () => navigate("/") : onDone },
  );
  return (
    <Form onSubmit={erase.mutate} error={erase.error}>
      <Radio.Group aria-label="What to erase" value={extent} onChange={setExtent}>
        <Radio
          value="erase"
          label="Names, descriptions and notes"
          description="The incident's name, the person's details and every note go. Places, numbers and who logged what stay."
        />
        <Radio
          value="delete"
          mt="xs"
          label="The whole incident"
          description="For when the places themselves would show who it was."
        />
      </Radio.Group>
      <Text size="sm">This cannot be undone. Backups, exported files and printed sheets are not touched.</Text>
      <TextInput
        label="The incident's name"
        description={`Type “${incident.name}” to show that you mean it.`}
        required
        withAsterisk={false}
        autoComplete="off"
        value={name}
        onChange={setName}
      />
      <Button type="submit" color="red" loading={erase.isPending}>
        Erase for good
      </Button>
    </Form>
  );
}
