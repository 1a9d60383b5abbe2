import { Anchor, Badge, Button, EmptyState, Switch, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { IconMapSearch, IconPlus } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { AccountMenu } from "@/accounts/AccountMenu";
import { api, fileBody, inForm, send } from "@/api/client";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { dateAndTime } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { Row, Rows } from "@/ui/Rows";
import { UploadButton } from "@/ui/UploadButton";
import { DEVICE_ZONE, TimeZoneField } from "./TimeZoneField";

export function IncidentsPage() {
  const incidents = useQuery({
    queryKey: ["incidents"],
    queryFn: () => send(api.GET("/api/v1/incidents")),
    staleTime: 0,
  });
  const upload = useMutation({
    mutationFn: (file: File) =>
      send(api.POST("/api/v1/incidents/import", { params: { query: { filename: file.name } }, ...fileBody(file) })),
    onSuccess: ({ id }) => navigate(`/incidents/${id}`),
  });
  return (
    <Page title="Incidents" width={620} menu={<AccountMenu />}>
      <Loaded query={incidents}>
        {(list) => (
          <>
            {list.length === 0 && (
              <EmptyState
                my="md"
                icon={<IconMapSearch />}
                title="No incidents yet"
                description="Open one, or ask a coordinator to invite you to theirs."
              />
            )}
            <Rows>
              {list.map((incident) => (
                <Row
                  key={incident.id}
                  title={
                    <Anchor component={Link} href={`/incidents/${incident.id}`} fw={600}>
                      {incident.name}
                    </Anchor>
                  }
                  detail={`Opened ${dateAndTime(incident.opened_at, incident.time_zone)} · you are ${incident.role}`}
                >
                  {incident.is_exercise && <Badge color="yellow">Exercise</Badge>}
                </Row>
              ))}
            </Rows>
          </>
        )}
      </Loaded>
      <Dialog
        title="New incident"
        trigger={(open) => (
          <Button leftSection={<IconPlus size={16} />} onClick={open}>
            New incident
          </Button>
        )}
      >
        {() => <NewIncidentForm />}
      </Dialog>
      <UploadButton upload={upload}>Import an incident</UploadButton>
    </Page>
  );
}

function NewIncidentForm() {
  const [name, setName] = useInputState("");
  const [zone, setZone] = useInputState(DEVICE_ZONE);
  const [isExercise, setIsExercise] = useInputState(false);
  const open = useMutation({
    ...inForm,
    mutationFn: () => send(api.POST("/api/v1/incidents", { body: { name, time_zone: zone, is_exercise: isExercise } })),
    onSuccess: ({ id }) => navigate(`/incidents/${id}`),
  });
  return (
    <Form onSubmit={open.mutate} error={open.error}>
      <TextInput
        label="Name"
        description="A place or a case number. Keep the person's name out of it."
        required
        data-autofocus
        value={name}
        onChange={setName}
      />
      <TimeZoneField value={zone} onChange={setZone} />
      <Switch
        label="This is an exercise"
        description="Only exercises allow simulated flights. This cannot be changed later."
        checked={isExercise}
        onChange={setIsExercise}
      />
      <Button type="submit" loading={open.isPending}>
        Open incident
      </Button>
    </Form>
  );
}
