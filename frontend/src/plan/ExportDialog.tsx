import { Alert, Checkbox, Group, List, NativeSelect, Stack, Text } from "@mantine/core";
import { useDebouncedValue, useSetState } from "@mantine/hooks";
import { IconDownload } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { api, saveFile, type Schemas, send } from "@/api/client";
import type { operations } from "@/api/schema.gen";
import { useIncident } from "@/incident/context";
import { Dialog } from "@/ui/Dialog";
import { DownloadButton } from "@/ui/DownloadButton";
import { count } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { NumberField } from "@/ui/NumberField";
import { SectionButton } from "@/ui/Section";
import type { Plan, Route } from "./queries";

type Choice = operations["export_plan"]["parameters"]["query"];

const MISSION_FORMATS = {
  plan: "QGroundControl (.plan)",
  waypoints: "Mission Planner (.waypoints)",
  kmz: "DJI Pilot 2 (.kmz)",
};
const MAP_FORMATS = { gpx: "GPX, for handhelds", kml: "KML, for Google Earth", geojson: "GeoJSON" };
const FIRMWARES: Record<NonNullable<Choice["firmware"]>, string> = { px4: "PX4", ardupilot: "ArduPilot" };
const DJI_MODELS: Record<NonNullable<Choice["dji_model"]>, string> = {
  m3t: "Mavic 3T",
  m3e: "Mavic 3E",
  m3td: "Matrice 3TD",
  m30t: "Matrice 30T",
  m300: "Matrice 300",
  m350: "Matrice 350",
};

const options = (labels: Record<string, string>) => Object.entries(labels).map(([value, label]) => ({ value, label }));

interface Props {
  plan: Plan;
  /** Left out, all routes are exported. */
  route?: Route;
}

export function ExportDialog({ plan, route }: Props) {
  return (
    <Dialog
      title={`Export plan ${plan.number}${route ? `: ${route.name}` : ""}`}
      size="lg"
      trigger={(open) => (
        <SectionButton variant={route ? "default" : "filled"} leftSection={<IconDownload size={14} />} onClick={open}>
          {route ? "Export this route" : "Export"}
        </SectionButton>
      )}
    >
      {() => <ExportForm plan={plan} route={route} />}
    </Dialog>
  );
}

function ExportForm({ plan, route }: Props) {
  const [choice, set] = useSetState<Choice>({ format: plan.flyable ? "plan" : "gpx", route_number: route?.number });
  const isMission = choice.format in MISSION_FORMATS;
  const blind = isMission && !plan.terrain_known;
  const select = (label: string, field: "format" | "firmware" | "dji_model", labels: Record<string, string>) => (
    <NativeSelect
      label={label}
      data={options(labels)}
      value={choice[field] ?? Object.keys(labels)[0]}
      onChange={(event) => set({ [field]: event.target.value })}
    />
  );
  return (
    <Stack gap="sm">
      {plan.stale && (
        <Alert color="yellow" p="xs">
          This plan is out of date. It does not allow for what has been logged since, new no-fly zones included.
        </Alert>
      )}
      <Group gap="xs" grow align="start" preventGrowOverflow={false} wrap="nowrap">
        {select("Format", "format", plan.flyable ? { ...MISSION_FORMATS, ...MAP_FORMATS } : MAP_FORMATS)}
        {choice.format === "plan" && select("Firmware", "firmware", FIRMWARES)}
        {choice.format === "kmz" && select("Aircraft", "dji_model", DJI_MODELS)}
        {isMission && (
          <NumberField
            label="Waypoint cap"
            placeholder="The usual"
            w={110}
            allowDecimal={false}
            min={8}
            max={65535}
            value={choice.max_waypoints ?? undefined}
            onChange={(max_waypoints) => set({ max_waypoints })}
          />
        )}
      </Group>
      {plan.kind === "air" && !plan.flyable && (
        <Text size="sm">For a file that a drone can fly, plan again with a battery time and a return to launch.</Text>
      )}
      {blind && (
        <Alert color="yellow" title="The terrain is unknown" p="sm">
          The drone will not climb for hills. To follow the ground, upload an elevation file and plan again.
          <Checkbox
            mt="xs"
            label="The pilot will check the ground. Export anyway."
            checked={choice.accept_unknown_terrain ?? false}
            onChange={(event) => set({ accept_unknown_terrain: event.target.checked })}
          />
        </Alert>
      )}
      {(!blind || choice.accept_unknown_terrain) && <Files planId={plan.id} choice={choice} />}
    </Stack>
  );
}

/** The download comes only under the notes that belong to it. */
function Files({ planId, choice }: { planId: string; choice: Choice }) {
  const [query] = useDebouncedValue(choice, 300);
  const params = { path: { incident_id: useIncident().id, plan_id: planId }, query };
  const preview = useQuery({
    queryKey: ["export", params],
    queryFn: () => send(api.GET("/api/v1/incidents/{incident_id}/plans/{plan_id}/export/preview", { params })),
  });
  const download = () =>
    saveFile(api.GET("/api/v1/incidents/{incident_id}/plans/{plan_id}/export", { params, parseAs: "blob" }));
  if (preview.error) return <Alert color="red">{preview.error.message}</Alert>;
  return (
    <Loaded query={preview}>
      {({ files, notes }) => (
        <>
          {notes.length > 0 && (
            <section aria-label="Notes for the pilot">
              <Text size="sm" fw={650} mb={4}>
                Notes for the pilot
              </Text>
              <List size="sm" spacing="xs">
                {notes.map((note) => (
                  <Note key={note.file ?? note.text} note={note} />
                ))}
              </List>
            </section>
          )}
          <DownloadButton variant="filled" disabled={query !== choice} download={download}>
            Download {files.length === 1 ? files[0] : `${count(files.length, "file")} and the notes, zipped`}
          </DownloadButton>
        </>
      )}
    </Loaded>
  );
}

function Note({ note: { file, text, warning } }: { note: Schemas["PilotNote"] }) {
  return (
    <List.Item>
      {file && (
        <Text size="sm" fw={650}>
          {file}
        </Text>
      )}
      {text}
      {warning && (
        <Alert color="yellow" role="note" p={6} mt={4}>
          <b>Warning:</b> {warning}
        </Alert>
      )}
    </List.Item>
  );
}
