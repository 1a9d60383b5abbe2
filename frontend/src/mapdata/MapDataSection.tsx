import { Button } from "@mantine/core";
import { IconCloudDownload, IconTrash } from "@tabler/icons-react";
import { api, fileBody, type Schemas, send } from "@/api/client";
import { useConfig } from "@/api/install";
import { useChange, useIncident, useIsCoordinator } from "@/incident/context";
import { JobStatus } from "@/jobs/JobStatus";
import { useRetract } from "@/log/queries";
import { IconButton } from "@/ui/IconButton";
import { Row, Rows } from "@/ui/Rows";
import { Section } from "@/ui/Section";
import { UploadButton } from "@/ui/UploadButton";

type Role = Schemas["MapFileRead"]["role"];

const ROLES: Record<Role, { title: string; formats: string }> = {
  streets: { title: "Streets and terrain", formats: "An OpenStreetMap extract (.osm.pbf, .osm)" },
  elevation: { title: "Elevation", formats: "A GeoTIFF or an SRTM tile (.hgt)" },
  tiles: { title: "Map tiles", formats: "A Protomaps file (.pmtiles)" },
};

export function MapDataSection() {
  const incident = useIncident();
  const online = useConfig()?.offline === false;
  const download = useChange((path) =>
    send(api.POST("/api/v1/incidents/{incident_id}/map-downloads", { params: { path }, body: {} })),
  );
  if (!useIsCoordinator()) return null;
  return (
    <Section title="Map data" hint="Kept with the incident, so the map works with no internet.">
      <Rows>
        {(Object.keys(ROLES) as Role[]).map((role) => (
          <MapFileRow key={role} role={role} />
        ))}
      </Rows>
      {online && incident.last_known_point && (
        <Button
          variant="default"
          leftSection={<IconCloudDownload size={16} />}
          loading={download.isPending}
          onClick={() => download.mutate()}
        >
          Download streets round the last known point
        </Button>
      )}
      <JobStatus kinds={["map_file", "map_download"]} title="Reading map data" />
    </Section>
  );
}

function MapFileRow({ role }: { role: Role }) {
  const { title, formats } = ROLES[role];
  const file = useIncident().map_files.findLast((file) => file.role === role);
  const retract = useRetract();
  const upload = useChange((path, file: File) =>
    send(
      api.POST("/api/v1/incidents/{incident_id}/map-files", {
        params: { path, query: { role, filename: file.name } },
        ...fileBody(file),
      }),
    ),
  );
  return (
    <Row title={title} detail={file?.name ?? formats}>
      {file && (
        <IconButton label={`Remove ${file.name}`} icon={IconTrash} onClick={() => retract.mutate(file.revision)} />
      )}
      <UploadButton size="xs" upload={upload} aria-label={`Upload ${title.toLowerCase()}`}>
        Upload
      </UploadButton>
    </Row>
  );
}
