import { Button, Group, Text } from "@mantine/core";
import { IconWand } from "@tabler/icons-react";
import { useState } from "react";
import { api, inForm, send } from "@/api/client";
import { useChange, useIncident } from "@/incident/context";
import { JobStatus } from "@/jobs/JobStatus";
import { finished } from "@/jobs/queries";
import type { Area } from "@/map/geometry";
import { zoomTo } from "@/map/store";
import { startTool } from "@/map/tools/store";
import { Fold } from "@/ui/Fold";
import { Form } from "@/ui/Form";
import { NumberField } from "@/ui/NumberField";
import { useSectors } from "./queries";

/** The first sectors take one click. Later ones need to be told where the search grows. */
export function ProposeSectors({ isFirst }: { isFirst: boolean }) {
  const { last_known_point: lastKnown, map_files: files } = useIncident();
  const { refetch } = useSectors();
  const [sizeKm2, setSizeKm2] = useState<number>();
  const [radiusKm, setRadiusKm] = useState<number>();
  const propose = useChange((path, area?: Area) => {
    const body = { size_km2: sizeKm2, radius_m: radiusKm && 1000 * radiusKm, area };
    const job = send(api.POST("/api/v1/incidents/{incident_id}/sectors/proposals", { params: { path }, body }));
    // A failure of the job itself is shown by its status.
    finished(path, job)
      .then(() => refetch())
      .then(
        ({ data }) => {
          const stillOpen = location.pathname.startsWith(`/incidents/${path.incident_id}`);
          if (data && stillOpen) zoomTo(data.sectors.map((sector) => sector.geometry));
        },
        () => undefined,
      );
    return job;
  }, inForm);
  if (!lastKnown) return null;

  const drawArea = () =>
    startTool({
      kind: "polygon",
      hint: "Click round the ground to divide. What already has sectors is left as it is.",
      snapTo: [],
      onDone: propose.mutate,
    });
  const submit = (
    <Button type="submit" leftSection={<IconWand size={16} />} loading={propose.isPending}>
      Propose sectors
    </Button>
  );
  return (
    <>
      <Form onSubmit={() => propose.mutate(undefined)} error={propose.error}>
        {isFirst && submit}
        {isFirst && !files.some((file) => file.role === "streets") && (
          <Text size="sm" c="dimmed">
            With no map data, their edges cannot follow roads, paths or water. Add it under Incident first.
          </Text>
        )}
        <Fold
          key={String(isFirst)}
          title={isFirst ? "Size and reach of proposed sectors" : "Grow the search with more sectors"}
        >
          <Group grow gap="xs" align="start">
            <NumberField
              label="Size (km²)"
              placeholder="1 to 1.5"
              min={0.02}
              max={50}
              value={sizeKm2}
              onChange={setSizeKm2}
            />
            <NumberField
              label="Out to (km)"
              placeholder={isFirst ? "The 75% ring, 1 to 2.5" : "From the LKP"}
              required={!isFirst}
              min={0.1}
              max={15}
              value={radiusKm}
              onChange={setRadiusKm}
            />
          </Group>
          <Group grow gap="xs">
            {!isFirst && submit}
            <Button variant="default" px="xs" onClick={drawArea}>
              Draw the area instead
            </Button>
          </Group>
        </Fold>
      </Form>
      <JobStatus kinds={["sector_proposal"]} title="Proposing sectors" />
    </>
  );
}
