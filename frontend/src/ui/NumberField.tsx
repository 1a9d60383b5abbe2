import { NumberInput, type NumberInputProps } from "@mantine/core";

interface Props extends Omit<NumberInputProps, "value" | "onChange"> {
  value: number | undefined;
  /** Called with undefined while the field is empty. */
  onChange: (value: number | undefined) => void;
}

/** A number outside `min` and `max` is flagged, never changed behind the user's back. */
export function NumberField({ value, onChange, min = 0, max = Infinity, ...rest }: Props) {
  const outside = value !== undefined && (value < min || value > max);
  const limit = max === Infinity ? `At least ${min}` : `From ${min} to ${max}`;
  return (
    <NumberInput
      ref={(input) => input?.setCustomValidity(outside ? limit : "")}
      value={value ?? ""}
      onValueChange={({ floatValue }) => onChange(floatValue)}
      error={outside && limit}
      allowNegative={false}
      hideControls
      withAsterisk={false}
      {...rest}
    />
  );
}
