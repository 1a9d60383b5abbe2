import { Button, Group, Text, Textarea } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { api, inForm, saveFile, send } from "@/api/client";
import { useChange, useIncident, useIsCoordinator } from "@/incident/context";
import { Dialog } from "@/ui/Dialog";
import { DownloadButton } from "@/ui/DownloadButton";
import { Form } from "@/ui/Form";
import { dateAndTime } from "@/ui/format";
import { Row, Rows } from "@/ui/Rows";
import { Section, SectionButton } from "@/ui/Section";
import { useProgress } from "./queries";

export function PeriodsSection() {
  const { id, time_zone: zone } = useIncident();
  const canEdit = useIsCoordinator();
  const progress = useProgress().data;
  if (!progress) return null;
  const asFile = { params: { path: { incident_id: id } }, parseAs: "blob" } as const;
  const next = canEdit && !progress.closure && (
    <Dialog title="Begin the next period" trigger={(open) => <SectionButton onClick={open}>Next period</SectionButton>}>
      {(close) => <PeriodForm onDone={close} />}
    </Dialog>
  );
  return (
    <Section title="Periods and hand-over" action={next}>
      <Rows>
        {progress.periods.toReversed().map(({ number, began_at: beganAt, note }) => (
          <Row
            key={number}
            title={`Period ${number}, from ${dateAndTime(beganAt, zone)}`}
            detail={note && <span style={{ whiteSpace: "pre-line" }}>{note}</span>}
          />
        ))}
      </Rows>
      <Group gap="xs" grow>
        <DownloadButton px="xs" download={() => saveFile(api.GET("/api/v1/incidents/{incident_id}/report", asFile))}>
          Report (PDF)
        </DownloadButton>
        {canEdit && (
          <DownloadButton px="xs" download={() => saveFile(api.GET("/api/v1/incidents/{incident_id}/package", asFile))}>
            Whole incident
          </DownloadButton>
        )}
      </Group>
      {canEdit && (
        <Text size="xs" c="dimmed">
          Another install opens the whole incident with Import an incident. The file holds personal details, and is not
          encrypted.
        </Text>
      )}
    </Section>
  );
}

function PeriodForm({ onDone }: { onDone: () => void }) {
  const [note, setNote] = useInputState("");
  const begin = useChange(
    (path) => send(api.POST("/api/v1/incidents/{incident_id}/periods", { params: { path }, body: { note } })),
    { ...inForm, onSuccess: onDone },
  );
  return (
    <Form onSubmit={begin.mutate} error={begin.error}>
      <Text size="sm">The map, the sectors and open tasks all carry over.</Text>
      <Textarea
        label="What the next shift should know"
        data-autofocus
        autosize
        minRows={4}
        value={note}
        onChange={setNote}
      />
      <Button type="submit" loading={begin.isPending}>
        Begin the period
      </Button>
    </Form>
  );
}
