import { Group, NativeSelect } from "@mantine/core";
import { useState } from "react";
import { api, saveFile, send } from "@/api/client";
import { type IncidentPath, useIncident } from "@/incident/context";
import { finished } from "@/jobs/queries";
import { DownloadButton } from "@/ui/DownloadButton";
import { Section } from "@/ui/Section";

type Exporter = (path: IncidentPath) => Promise<void>;

const shapes = (what: "all" | "sectors" | "tasks" | "clues" | "contours"): Record<string, Exporter> => {
  const as = (format: "caltopo" | "kml" | "gpx" | "geojson") => (path: IncidentPath) => {
    const params = { path: { ...path, what }, query: { format } };
    return saveFile(api.GET("/api/v1/incidents/{incident_id}/exports/{what}", { params, parseAs: "blob" }));
  };
  return { CalTopo: as("caltopo"), KML: as("kml"), GPX: as("gpx"), GeoJSON: as("geojson") };
};

const table = (what: "sectors" | "tasks" | "clues" | "log" | "ratings"): Record<string, Exporter> => ({
  CSV(path) {
    const params = { path: { ...path, what } };
    return saveFile(api.GET("/api/v1/incidents/{incident_id}/tables/{what}", { params, parseAs: "blob" }));
  },
});

async function geoTiff(path: IncidentPath) {
  const params = await finished(path, send(api.POST("/api/v1/incidents/{incident_id}/geotiffs", { params: { path } })));
  await saveFile(api.GET("/api/v1/incidents/{incident_id}/geotiffs/{job_id}", { params, parseAs: "blob" }));
}

/** By what is exported, and then by format. */
const EXPORTS: Record<string, Record<string, Exporter>> = {
  "All shapes": shapes("all"),
  Sectors: { ...shapes("sectors"), ...table("sectors") },
  Tasks: { ...shapes("tasks"), ...table("tasks") },
  Clues: { ...shapes("clues"), ...table("clues") },
  Contours: shapes("contours"),
  "Probability map": { GeoTIFF: geoTiff },
  Ratings: table("ratings"),
  Log: table("log"),
};

export function ExportsSection() {
  const { id } = useIncident();
  const [what, setWhat] = useState("All shapes");
  const [wanted, setWanted] = useState("");
  const formats = Object.entries(EXPORTS[what] ?? {});
  const [format, exporter] = formats.find(([name]) => name === wanted) ?? formats[0] ?? [];
  return (
    <Section title="Export" hint="For another map, a GPS or a spreadsheet.">
      <Group gap="xs" wrap="nowrap">
        <NativeSelect
          aria-label="What to export"
          flex={1}
          data={Object.keys(EXPORTS)}
          value={what}
          onChange={(event) => setWhat(event.target.value)}
        />
        <NativeSelect
          aria-label="Format"
          w={108}
          data={formats.map(([name]) => name)}
          value={format}
          onChange={(event) => setWanted(event.target.value)}
        />
        <DownloadButton px="xs" download={async () => exporter?.({ incident_id: id })}>
          Export
        </DownloadButton>
      </Group>
    </Section>
  );
}
