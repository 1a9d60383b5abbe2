import { Chip, Group, NativeSelect } from "@mantine/core";
import type { ComponentProps } from "react";
import { useSectors } from "@/sectors/queries";
import { NumberField } from "@/ui/NumberField";
import type { Ground } from "./drafts";

const GROUNDS = [
  { value: "sectors", label: "All sectors" },
  { value: "chosen", label: "Chosen sectors" },
  { value: "map", label: "The whole map, in the sectors or not" },
];

export function GroundField({ value, onChange }: { value: Ground; onChange: (ground: Ground) => void }) {
  const sectors = useSectors().data?.sectors ?? [];
  if (sectors.length === 0) return null;
  return (
    <>
      <NativeSelect
        label="Ground to search"
        data={GROUNDS}
        value={Array.isArray(value) ? "chosen" : value}
        onChange={({ target }) => onChange(target.value === "chosen" ? [] : (target.value as Ground))}
      />
      {Array.isArray(value) && (
        <Chip.Group multiple value={value.map(String)} onChange={(ids) => onChange(ids.map(Number))}>
          <Group gap={6} role="group" aria-label="Sectors to search">
            {sectors.map(({ id, name }) => (
              <Chip key={id} value={String(id)}>
                {name}
              </Chip>
            ))}
          </Group>
        </Chip.Group>
      )}
    </>
  );
}

/** A field that keeps its value in one unit and shows it in another, such as a share as a percentage. */
export function ScaledField({
  times,
  value,
  onChange,
  ...field
}: { times: number; value?: number | null } & Omit<ComponentProps<typeof NumberField>, "value">) {
  return (
    <NumberField
      {...field}
      value={typeof value === "number" ? Number((value * times).toFixed(6)) : undefined}
      onChange={(shown) => onChange(shown && shown / times)}
    />
  );
}
