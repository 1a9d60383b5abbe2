import { Button, Progress, Table, Text, UnstyledButton } from "@mantine/core";
import { IconChecklist } from "@tabler/icons-react";
import { memo } from "react";
import type { Schemas } from "@/api/client";
import { useIsCoordinator } from "@/incident/context";
import { useReplayed } from "@/replay/store";
import { type Explain, useWhyDialog } from "@/replay/WhyDialog";
import { SearchForm } from "@/searches/SearchForm";
import { SectorName } from "@/sectors/SectorName";
import { Dialog } from "@/ui/Dialog";
import { Figure, Figures } from "@/ui/Figures";
import { density, percent } from "@/ui/format";
import { Section } from "@/ui/Section";
import { Term } from "@/ui/Term";
import { useShown } from "./shown";

const TITLE = "Where the search stands";

export function OddsSection() {
  const odds = useShown("odds");
  const canEdit = useIsCoordinator();
  const isReplay = useReplayed() !== undefined;
  const { explain, dialog } = useWhyDialog();
  if (!odds?.sectors.length)
    return <Section title={TITLE} hint="Once there are sectors, their probabilities and searches show here." />;
  return (
    <Section
      title={TITLE}
      hint={!odds.rated && "The sectors are not rated yet, so POA rests on the last known point and statistics alone."}
    >
      <Figures>
        <Figure label={<Term name="POS">Cumulative POS</Term>}>{percent(odds.cumulative_pos)}</Figure>
        <Figure label={<Term name="ROW">Rest of the world</Term>}>
          <Poa sectorId={null} name="the rest of the world" poa={odds.row} explain={explain} />
        </Figure>
      </Figures>
      {canEdit && !isReplay && (
        <Dialog
          title="Record a search"
          trigger={(open) => (
            <Button variant="default" leftSection={<IconChecklist size={16} />} onClick={open}>
              Record a search
            </Button>
          )}
        >
          {(close) => <SearchForm sectors={odds.sectors} onDone={close} />}
        </Dialog>
      )}
      <OddsTable sectors={odds.sectors} explain={explain} />
      {dialog}
      <Text size="xs" c="dimmed">
        Click a POA to see why it is that number. Density is POA per km². POD and POS count every search so far.
      </Text>
    </Section>
  );
}

interface PoaProps {
  sectorId: number | null;
  name: string;
  poa: number;
  explain: Explain;
}

/** A POA that opens into the entries that made it, unless it is one from the past. */
function Poa({ sectorId, name, poa, explain }: PoaProps) {
  if (useReplayed()) return percent(poa);
  return (
    <UnstyledButton
      fz="inherit"
      fw="inherit"
      c="var(--mantine-color-anchor)"
      td="underline"
      title="Why this number?"
      onClick={() => explain(sectorId, name)}
    >
      {percent(poa)}
    </UnstyledButton>
  );
}

interface TableProps {
  sectors: Schemas["SectorOdds"][];
  explain: Explain;
}

const OddsTable = memo(function OddsTable({ sectors, explain }: TableProps) {
  const highest = Math.max(...sectors.map((sector) => sector.poa));
  return (
    <Table aria-label="Probabilities now" ta="right">
      <Table.Thead>
        <Table.Tr>
          <Table.Th>Sector</Table.Th>
          {(["POA", "Density", "POD", "POS"] as const).map((name) => (
            <Table.Th key={name} ta="right">
              <Term name={name} />
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {sectors
          .toSorted((a, b) => a.rank - b.rank)
          .map((sector) => (
            <Table.Tr key={sector.sector_id}>
              <Table.Th scope="row" w="34%">
                <SectorName id={sector.sector_id} rank={sector.rank} name={sector.name} />
                <Progress value={(100 * sector.poa) / highest} size={4} mt={2} transitionDuration={0} aria-hidden />
              </Table.Th>
              <Table.Td fw={650}>
                <Poa sectorId={sector.sector_id} name={sector.name} poa={sector.poa} explain={explain} />
              </Table.Td>
              <Table.Td>{density(sector.density_per_km2)}</Table.Td>
              <Table.Td>{percent(sector.pod, 0)}</Table.Td>
              <Table.Td>{percent(sector.pos)}</Table.Td>
            </Table.Tr>
          ))}
      </Table.Tbody>
    </Table>
  );
});
