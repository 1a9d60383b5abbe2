import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { api, type Schemas, send } from "@/api/client";
import { Dialog } from "@/ui/Dialog";
import { EditForm } from "@/ui/EditForm";
import { dateAndTime } from "@/ui/format";
import { Section, SectionButton } from "@/ui/Section";
import { type IncidentPath, useIncident, useIsCoordinator } from "./context";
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
  const save = (path: IncidentPath, seen: Schemas["IncidentUpdate"]) =>
    send(api.PUT("/api/v1/incidents/{incident_id}", { params: { path }, body: { name, time_zone: zone, seen } }));
  return (
    <EditForm
      version={{ name: incident.name, time_zone: incident.time_zone }}
      save={save}
      theirs={`${incident.name}, ${incident.time_zone}`}
      onDone={onDone}
    >
      <TextInput label="Name" required data-autofocus value={name} onChange={setName} />
      <TimeZoneField value={zone} onChange={setZone} />
    </EditForm>
  );
}
