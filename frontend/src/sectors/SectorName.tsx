import { Text, UnstyledButton } from "@mantine/core";
import { selectSector, useSelectedSector } from "./store";

/** A sector's rank and name in a table. A click picks the sector out on the map. */
export function SectorName({ id, rank, name }: { id: number; rank: number | null; name: string }) {
  const selected = useSelectedSector((state) => state.id === id);
  return (
    <UnstyledButton
      fz="sm"
      fw={600}
      w="100%"
      display="flex"
      c={selected ? "var(--mantine-color-anchor)" : undefined}
      aria-pressed={selected}
      onClick={() => selectSector(selected ? null : id)}
    >
      <Text span inherit c="dimmed" fw={450} miw={20} title="Rank">
        {rank}
      </Text>
      <span style={{ overflowWrap: "anywhere" }}>{name}</span>
    </UnstyledButton>
  );
}
