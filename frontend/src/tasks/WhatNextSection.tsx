import { Badge, Button, Group, NativeSelect, Table, Text } from "@mantine/core";
import { keepPreviousData } from "@tanstack/react-query";
import { useState } from "react";
import { api, type Schemas, send } from "@/api/client";
import { useChange, useIsCoordinator, useTopic } from "@/incident/context";
import { useSituation } from "@/live/store";
import { SectorName } from "@/sectors/SectorName";
import { count, percent } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { Row, Rows } from "@/ui/Rows";
import { Section } from "@/ui/Section";
import { Term } from "@/ui/Term";
import { assign, useFreeResources } from "./queries";

const HOURS = [0.5, 1, 2, 3, 4, 6, 8];
const BEST_SECTORS = 5;
const KEEP_BACK = 0;

/** Sector ids by resource id. */
type Overrides = Record<number, number>;

export function WhatNextSection() {
  const poas = useSituation("odds")?.sectors.map(({ name, poa }) => [name, poa.toPrecision(4)]) ?? [];
  const [hours, setHours] = useState(3);
  const [overrides, setOverrides] = useState<Overrides>({});
  const free = useFreeResources();
  const canEdit = useIsCoordinator();
  const query = { hours, override: Object.entries(overrides).map((pair) => pair.join(":")) };
  const asked = JSON.stringify(query);
  const advice = useTopic(
    "log",
    // The advice rests on the map, which follows the log a moment later.
    `what-next ${asked} ${JSON.stringify(poas)}`,
    async (path) => ({
      ...(await send(api.GET("/api/v1/incidents/{incident_id}/what-next", { params: { path, query } }))),
      answersTo: asked,
    }),
    { placeholderData: keepPreviousData, enabled: poas.length > 0, gcTime: 0 },
  );
  const give = useChange(
    (path, proposals: Schemas["Proposal"][]) =>
      assign(path, ...proposals.map(({ resource_id, sector_id }) => ({ resource_id, sector_id, hours }))),
    { onSuccess: () => setOverrides({}) },
  );
  if (poas.length === 0) return null;

  const time = (
    <NativeSelect
      size="xs"
      aria-label="Time to search"
      data={HOURS.map((value) => ({ value: String(value), label: `For ${count(value, "hour")}` }))}
      value={hours}
      onChange={(event) => setHours(Number(event.target.value))}
    />
  );
  return (
    <Section
      title="What next?"
      hint={
        free.length > 0
          ? "The best use of the free resources. Change any line. Travel time is not counted."
          : "No resource is free. These sectors would pay best."
      }
      action={time}
    >
      <Loaded query={advice}>
        {({ sectors, proposals, pos, best_pos: bestPos, answersTo }) => (
          <>
            <Rows>
              {free.map((resource) => {
                const proposal = proposals.find((each) => each.resource_id === resource.id);
                return (
                  <Row
                    key={resource.id}
                    title={resource.name}
                    detail={proposal && `POD ${percent(proposal.pod, 0)} · POS ${percent(proposal.pos)}`}
                  >
                    <NativeSelect
                      aria-label={`Sector for ${resource.name}`}
                      w={150}
                      data={[
                        ...sectors.map(({ sector_id, name }) => ({ value: String(sector_id), label: name })),
                        { value: String(KEEP_BACK), label: "Keep back" },
                      ]}
                      value={overrides[resource.id] ?? proposal?.sector_id ?? KEEP_BACK}
                      onChange={(event) => setOverrides({ ...overrides, [resource.id]: Number(event.target.value) })}
                    />
                  </Row>
                );
              })}
            </Rows>
            {free.length > 0 && (
              <Group gap="xs" wrap="nowrap">
                <Text size="sm" flex={1} role="status">
                  <Term name="POS" /> <b>{percent(pos)}</b> in all
                  {query.override.length > 0 && `, against ${percent(bestPos)} as proposed`}
                </Text>
                {query.override.length > 0 && (
                  <Button variant="default" px="sm" flex="none" onClick={() => setOverrides({})}>
                    Reset
                  </Button>
                )}
                {canEdit && (
                  <Button
                    px="sm"
                    flex="none"
                    disabled={proposals.length === 0 || answersTo !== asked}
                    loading={give.isPending}
                    onClick={() => give.mutate(proposals)}
                  >
                    Assign {count(proposals.length, "task")}
                  </Button>
                )}
              </Group>
            )}
            <Ranking sectors={sectors} />
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Ranking({ sectors }: { sectors: Schemas["SectorAdvice"][] }) {
  const [showAll, setShowAll] = useState(false);
  return (
    <>
      <Table aria-label="Sectors by success per hour" ta="right">
        <Table.Thead>
          <Table.Tr>
            <Table.Th w="30%">Sector</Table.Th>
            {(["POA", "POS per hour", "Ideal hours", "Teams for 50%"] as const).map((name) => (
              <Table.Th key={name} ta="right">
                <Term name={name} />
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {sectors.slice(0, showAll ? undefined : BEST_SECTORS).map((sector, index) => (
            <Table.Tr key={sector.sector_id}>
              <Table.Th scope="row">
                <Group gap={4} wrap="nowrap">
                  <SectorName id={sector.sector_id} rank={index + 1} name={sector.name} />
                  {sector.being_searched && <Badge color="gray">Tasked</Badge>}
                </Group>
              </Table.Th>
              <Table.Td>{percent(sector.poa)}</Table.Td>
              <Table.Td fw={650}>{percent(sector.success_per_h)}</Table.Td>
              <Table.Td>{sector.ideal_hours.toFixed(1)}</Table.Td>
              <Table.Td>{sector.teams_needed}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {!showAll && sectors.length > BEST_SECTORS && (
        <Button variant="default" size="xs" onClick={() => setShowAll(true)}>
          Show all {sectors.length} sectors
        </Button>
      )}
    </>
  );
}
