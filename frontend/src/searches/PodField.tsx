import { NumberField } from "@/ui/NumberField";

interface Props {
  hint?: string;
  /** A percentage. It stops short of 100, since no ground is ever cleared. */
  value: number | undefined;
  onChange: (percent: number | undefined) => void;
}

export function PodField({ hint = "", ...field }: Props) {
  return (
    <NumberField
      label="POD (%)"
      description={`Had the person been there, how likely was this search to find them? ${hint}`}
      required
      min={1}
      max={99}
      {...field}
    />
  );
}
