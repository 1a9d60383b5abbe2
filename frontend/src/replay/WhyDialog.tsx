import { Group, Loader, Modal, Table, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useCallback, useState } from "react";
import { api, type Schemas, send } from "@/api/client";
import { useIncident } from "@/incident/context";
import { finished } from "@/jobs/queries";
import { useEntries } from "@/log/queries";
import { dateAndTime, percent } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";

/** Opens a POA into the entries that made it. The id of ROW is null. */
export type Explain = (sectorId: number | null, name: string) => void;

/** One dialog for any number of POAs, and the function that opens it. */
export function useWhyDialog() {
  const [asked, setAsked] = useState({ opened: false, sectorId: null as number | null, name: "" });
  const explain = useCallback<Explain>((sectorId, name) => setAsked({ opened: true, sectorId, name }), []);
  const dialog = (
    <Modal
      title={`Why this number? POA of ${asked.name}`}
      size="lg"
      opened={asked.opened}
      onClose={() => setAsked({ ...asked, opened: false })}
      closeOnClickOutside={false}
    >
      <Steps sectorId={asked.sectorId} />
    </Modal>
  );
  return { explain, dialog };
}

function points(change: number): string {
  const size = Math.abs(100 * change).toFixed(1);
  return Number(size) === 0 ? size : `${change > 0 ? "+" : "−"}${size}`;
}

function Steps({ sectorId }: { sectorId: number | null }) {
  const { id, time_zone: zone } = useIncident();
  const path = { incident_id: id };
  const entries = useEntries();
  const explanation = useQuery({
    // Unlike the incident's revision, the newest entry stays the same while drones post readings.
    queryKey: ["explanation", id, entries.data?.[0]?.revision],
    async queryFn() {
      const job = api.POST("/api/v1/incidents/{incident_id}/explanations", { params: { path } });
      const params = await finished(path, send(job));
      return send(api.GET("/api/v1/incidents/{incident_id}/explanations/{job_id}", { params }));
    },
    enabled: !entries.isFetching,
    staleTime: Infinity,
    gcTime: 0,
  });
  if (explanation.isPending) {
    return (
      <Group gap="sm" role="status" fz="sm">
        <Loader size="sm" /> Replaying the log
      </Group>
    );
  }
  const poaAfter = (step?: Schemas["Step"]) => (sectorId === null ? step?.row : step?.poa[sectorId]) ?? 0;
  return (
    <Loaded query={explanation}>
      {({ steps }) => (
        <>
          <Table aria-label="The entries that made this POA">
            <Table.Thead>
              <Table.Tr>
                <Table.Th>Entry</Table.Th>
                <Table.Th ta="right">Change</Table.Th>
                <Table.Th ta="right">POA</Table.Th>
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {steps.map((step, index) => (
                <Table.Tr key={index}>
                  <Table.Td>
                    {step.summary}
                    <Text size="xs" c="dimmed">
                      {index === 0 && "The starting map"}
                      {step.time && `Entry ${step.revision} · ${dateAndTime(step.time, zone)} · ${step.author}`}
                    </Text>
                  </Table.Td>
                  <Table.Td ta="right">{index > 0 && points(poaAfter(step) - poaAfter(steps[index - 1]))}</Table.Td>
                  <Table.Td ta="right" fw={index === steps.length - 1 ? 700 : undefined}>
                    {percent(poaAfter(step))}
                  </Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
          <Text size="xs" c="dimmed" mt="sm">
            Changes are in percentage points. A search elsewhere that finds nobody raises this POA. Retracted entries
            count for nothing, and corrected ones count as corrected.
          </Text>
        </>
      )}
    </Loaded>
  );
}
