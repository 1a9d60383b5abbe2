import { Alert, Table, Text } from "@mantine/core";
import { memo } from "react";
import type { Schemas } from "@/api/client";
import { SectorName } from "@/sectors/SectorName";
import { count, density, percent } from "@/ui/format";
import { Section } from "@/ui/Section";
import { Term } from "@/ui/Term";
import type { Round } from "./queries";

type RatedRow = Schemas["RatedRow"];

const opinions = (row: RatedRow) => Object.entries(row.by_assessor).sort(([, a], [, b]) => a - b);
const quote = ([assessor, poa]: [string, number]) => `${percent(poa, 0)} (${assessor})`;
const extremes = (row: RatedRow) => opinions(row).filter((_, index, all) => index === 0 || index === all.length - 1);

export const RoundResult = memo(function RoundResult({
  round,
  result,
}: {
  round: Round;
  result: Schemas["RoundResult"];
}) {
  const rows = result.rows.toSorted((a, b) => (a.rank ?? Infinity) - (b.rank ?? Infinity));
  const highest = Math.max(...rows.flatMap((row) => Object.values(row.by_assessor)));
  const sheets = round.sheets.filter((sheet) => sheet.submitted).length;
  const disputed = rows.filter((row) => row.disputed);
  const warning =
    (result.retracted && "This consensus has been retracted, so it does not count.") ||
    (result.stale && "Evidence that the assessors saw has since been corrected or retracted. Consider rating again.") ||
    (round.sectors_changed && "The sectors have changed since. The probability stays with the ground that was rated.");

  return (
    <Section title={`Consensus of round ${round.number}`} hint={`${count(sheets, "sheet")}. ${round.rule}`}>
      {round.shares_out_row && (
        <Text size="sm">
          This round grew the search. Its figures are shares of what was ROW, and the earlier sectors kept their POA.
        </Text>
      )}
      {warning && (
        <Alert color="yellow" p="xs">
          {warning}
        </Alert>
      )}
      <Table aria-label="Consensus" ta="right">
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Sector</Table.Th>
            <Table.Th ta="right">
              <Term name="POA" />
            </Table.Th>
            <Table.Th ta="right">
              <Term name="Density" />
            </Table.Th>
            <Table.Th w={112} pl="md">
              Assessors
            </Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr key={row.name}>
              <Table.Th scope="row" pl={row.sector_id === null ? 26 : undefined} fw={600}>
                {row.sector_id === null ? (
                  <Term name="ROW" />
                ) : (
                  <SectorName id={row.sector_id} rank={row.rank} name={row.name} />
                )}
              </Table.Th>
              <Table.Td fw={650}>{percent(row.poa)}</Table.Td>
              <Table.Td>{row.density_per_km2 !== null && density(row.density_per_km2)}</Table.Td>
              <Table.Td pl="md">
                <Spread row={row} highest={highest} />
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <Text size="xs" c="dimmed">
        Density is POA per km². Each dot is one assessor's POA, from 0 to {percent(highest, 0)}. These are the figures
        as rated; Log shows them as they stand now.
      </Text>
      {disputed.length > 0 && (
        <Alert color="yellow" title="Assessors disagree. Talk these over." p="sm">
          {disputed.map((row) => (
            <div key={row.name}>
              <b>{row.name}</b>: from {extremes(row).map(quote).join(" to ")}
            </div>
          ))}
        </Alert>
      )}
    </Section>
  );
});

function Spread({ row, highest }: { row: RatedRow; highest: number }) {
  const xs = opinions(row).map(([, poa]) => 4 + (82 * poa) / highest);
  const colour = row.disputed ? "var(--mantine-color-orange-8)" : "var(--mantine-color-anchor)";
  return (
    <svg width={90} height={12} role="img" display="block" color={colour}>
      <title>{opinions(row).map(quote).join(", ")}</title>
      <path d="M4 6H86" stroke="var(--mantine-color-default-border)" />
      <path d={`M${xs[0]} 6H${xs.at(-1)}`} stroke="currentColor" strokeWidth={2} />
      {xs.map((x, index) => (
        <circle key={index} cx={x} cy={6} r={3.5} fill="currentColor" />
      ))}
    </svg>
  );
}
