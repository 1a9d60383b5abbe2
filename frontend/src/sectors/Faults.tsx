import { Alert, Button, Group, Stack, Text } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import { api, type Schemas, send } from "@/api/client";
import { useChange, useIsCoordinator } from "@/incident/context";
import { point } from "@/map/geometry";
import { zoomTo } from "@/map/store";
import { count } from "@/ui/format";

const MOST_LISTED = 4;

export function Faults({ faults }: { faults: Schemas["Fault"][] }) {
  const canEdit = useIsCoordinator();
  const mend = useChange((path) =>
    send(api.POST("/api/v1/incidents/{incident_id}/sectors/mend", { params: { path }, body: {} })),
  );
  if (faults.length === 0) return null;
  return (
    <Alert
      color="yellow"
      icon={<IconAlertTriangle />}
      title={`${count(faults.length, "fault")} in the outlines`}
      p="sm"
    >
      <Stack gap="xs">
        {faults.slice(0, MOST_LISTED).map((fault, index) => (
          <Group key={index} gap="xs" wrap="nowrap">
            <Text size="sm" flex={1} miw={0}>
              {fault.message}
            </Text>
            <Button
              variant="default"
              size="compact-xs"
              onClick={() => zoomTo([fault.overlap ?? point(fault.place)], 16)}
            >
              Show
            </Button>
          </Group>
        ))}
        {faults.length > MOST_LISTED && <Text size="sm">And {faults.length - MOST_LISTED} more.</Text>}
        {canEdit && (
          <Button loading={mend.isPending} onClick={() => mend.mutate()}>
            {faults.length > 1 ? "Mend them all" : "Mend it"}
          </Button>
        )}
      </Stack>
    </Alert>
  );
}
