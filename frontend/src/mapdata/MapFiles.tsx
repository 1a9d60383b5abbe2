import { Button, Group, NativeSelect } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { IconCloudDownload, IconTrash } from "@tabler/icons-react";
import { api, fileBody, type Schemas, send } from "@/api/client";
import { useConfig } from "@/api/install";
import { useChange, useIncident } from "@/incident/context";
import { JobStatus } from "@/jobs/JobStatus";
import { useRetract } from "@/log/queries";
import { IconButton } from "@/ui/IconButton";
import { Row, Rows } from "@/ui/Rows";
import { UploadButton } from "@/ui/UploadButton";

type Role = Schemas["MapFileRead"]["role"];

const ROLES: Record<Role, { title: string; formats: string }> = {
  streets: { title: "Streets and terrain", formats: "An OpenStreetMap extract (.osm.pbf, .osm)" },
  elevation: { title: "Elevation", formats: "A GeoTIFF or an SRTM tile (.hgt)" },
  tiles: { title: "Map tiles", formats: "A Protomaps file (.pmtiles)" },
};

/** The incident's files of these roles, and the ways to add them. */
export function MapFiles({ roles }: { roles: Role[] }) {
  const { last_known_point: lastKnown } = useIncident();
  const online = useConfig()?.offline === false;
  return (
    <>
      <Rows>
        {roles.map((role) => (
          <MapFileRows key={role} role={role} />
        ))}
      </Rows>
      {online && lastKnown && roles.includes("streets") && <Download />}
      <JobStatus kinds={["map_file", "map_download"]} title="Reading map data" />
    </>
  );
}

function Download() {
  const [radiusM, setRadiusM] = useInputState("4000");
  const download = useChange((path) =>
    send(
      api.POST("/api/v1/incidents/{incident_id}/map-downloads", {
        params: { path },
        body: { radius_m: Number(radiusM) },
      }),
    ),
  );
  return (
    <Group gap="xs" wrap="nowrap">
      <Button
        flex={1}
        variant="default"
        leftSection={<IconCloudDownload size={16} />}
        loading={download.isPending}
        onClick={() => download.mutate()}
      >
        Download the streets
      </Button>
      <NativeSelect
        aria-label="Distance from the last known point"
        data={[2, 4, 7, 10].map((km) => ({ value: String(1000 * km), label: `within ${km} km` }))}
        value={radiusM}
        onChange={setRadiusM}
      />
    </Group>
  );
}

/** Elevation tiles add to each other, so a role can have several files. */
function MapFileRows({ role }: { role: Role }) {
  const { title, formats } = ROLES[role];
  const files = useIncident().map_files.filter((file) => file.role === role);
  const retract = useRetract();
  const upload = useChange((path, file: File) =>
    send(
      api.POST("/api/v1/incidents/{incident_id}/map-files", {
        params: { path, query: { role, filename: file.name } },
        ...fileBody(file),
      }),
    ),
  );
  return (files.length > 0 ? files : [undefined]).map((file, index) => (
    <Row key={index} title={title} detail={file?.name ?? formats}>
      {file && (
        <IconButton label={`Remove ${file.name}`} icon={IconTrash} onClick={() => retract.mutate(file.revision)} />
      )}
      {index === 0 && (
        <UploadButton size="xs" flex="none" upload={upload} aria-label={`Upload ${title.toLowerCase()}`}>
          Upload
        </UploadButton>
      )}
    </Row>
  ));
}
