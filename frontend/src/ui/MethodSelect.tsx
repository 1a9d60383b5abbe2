import { NativeSelect } from "@mantine/core";
import type { Schemas } from "@/api/client";
import { asOptions } from "@/api/install";

interface Props {
  label: string;
  /** The first is the default. */
  methods?: Schemas["Choice"][];
  value?: string | null;
  onChange: (name: string) => void;
}

/** A choice of planner, estimator or policy, with a line on the one chosen. */
export function MethodSelect({ label, methods, value, onChange }: Props) {
  const chosen = methods?.find(({ name }) => name === value) ?? methods?.[0];
  return (
    <NativeSelect
      label={label}
      description={chosen?.summary}
      inputWrapperOrder={["label", "input", "description"]}
      data={asOptions(methods)}
      value={chosen?.name ?? ""}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
