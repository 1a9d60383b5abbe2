import { Button, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { api, inForm, send } from "@/api/client";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { dateAndTime } from "@/ui/format";
import { Section, SectionButton } from "@/ui/Section";
import { useChange, useIncident, useIsCoordinator } from "./context";
import { TimeZoneField } from "./TimeZoneField";

export function DetailsSection() {
  const { opened_at: openedAt, time_zone: zone } = useIncident();
  const edit = useIsCoordinator() && (
    <Dialog
      title="Name and time zone"
      trigger={(open) => (
        <SectionButton aria-label="Edit name and time zone" onClick={open}>
          Edit
        </SectionButton>
      )}
    >
      {(close) => <DetailsForm onDone={close} />}
    </Dialog>
  );
  return (
    <Section
      title="Name and time zone"
      hint={`Opened ${dateAndTime(openedAt, zone)}. All times are in ${zone}.`}
      action={edit}
    />
  );
}

function DetailsForm({ onDone }: { onDone: () => void }) {
  const incident = useIncident();
  const [name, setName] = useInputState(incident.name);
  const [zone, setZone] = useInputState(incident.time_zone);
  const save = useChange(
    (path) => send(api.PUT("/api/v1/incidents/{incident_id}", { params: { path }, body: { name, time_zone: zone } })),
    { ...inForm, onSuccess: onDone },
  );
  return (
    <Form onSubmit={save.mutate} error={save.error}>
      <TextInput label="Name" required data-autofocus value={name} onChange={setName} />
      <TimeZoneField value={zone} onChange={setZone} />
      <Button type="submit" loading={save.isPending}>
        Save
      </Button>
    </Form>
  );
}
