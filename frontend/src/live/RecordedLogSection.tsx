import { Alert } from "@mantine/core";
import { api, fileBody, inForm, type Schemas, send } from "@/api/client";
import { useChange, useIncident, useIsCoordinator } from "@/incident/context";
import { Fold } from "@/ui/Fold";
import { count } from "@/ui/format";
import { Section } from "@/ui/Section";
import { UploadButton } from "@/ui/UploadButton";

export function RecordedLogSection() {
  const placed = useIncident().last_known_point !== null;
  const upload = useChange(
    (path, file: File) =>
      send(
        api.POST("/api/v1/incidents/{incident_id}/signal-logs", {
          params: { path, query: { filename: file.name } },
          ...fileBody(file),
        }),
      ),
    inForm,
  );
  if (!useIsCoordinator() || !placed) return null;
  return (
    <Section
      title="Recorded signals"
      hint="From a flight with no link: a table of time, lat, lon, height_m and rss_dbm."
      action={
        <UploadButton size="xs" upload={upload}>
          Upload a log
        </UploadButton>
      }
    >
      {upload.error && (
        <Alert color="red" title="The log was not taken in">
          {upload.error.message}
        </Alert>
      )}
      {upload.data && <Report result={upload.data} onClose={upload.reset} />}
    </Section>
  );
}

function Report({ result, onClose }: { result: Schemas["LogImport"]; onClose: () => void }) {
  const { accepted, heard, refused, refused_count: refusedCount } = result;
  return (
    <Alert
      color={refusedCount > 0 ? "yellow" : "teal"}
      title={`Took in ${count(accepted, "row")}, ${heard} with a signal`}
      withCloseButton
      closeButtonLabel="Close"
      onClose={onClose}
    >
      {refusedCount > 0 && (
        <Fold title={`${count(refusedCount, "row")} left out`}>
          {refused.map((reason) => (
            <div key={reason}>{reason}</div>
          ))}
        </Fold>
      )}
    </Alert>
  );
}
