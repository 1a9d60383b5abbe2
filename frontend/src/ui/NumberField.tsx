import { NumberInput, type NumberInputProps } from "@mantine/core";
import { useState } from "react";

interface Props extends Omit<NumberInputProps, "value" | "onChange"> {
  value: number | undefined;
  /** Called with undefined while the field is empty. */
  onChange: (value: number | undefined) => void;
}

const numberIn = (text: string) => (/\d/.test(text) ? Number(text) : undefined);

/** A number outside `min` and `max` is flagged, never changed behind the user's back. */
export function NumberField({ value, onChange, min = 0, max = Infinity, ...rest }: Props) {
  const [typed, setTyped] = useState("");
  // "1." and "." are on the way to a number, so the text stays as typed while it means the value.
  const shown = numberIn(typed) === value ? typed : (value ?? "");
  const outside = value !== undefined && (value < min || value > max);
  const limit = max === Infinity ? `At least ${min}` : `From ${min} to ${max}`;
  return (
    <NumberInput
      ref={(input) => input?.setCustomValidity(outside || shown === "." ? limit : "")}
      value={shown}
      onValueChange={({ value: text }, { source }) => {
        if (String(source) === "prop") return;
        setTyped(text);
        onChange(numberIn(text));
      }}
      error={outside && limit}
      allowNegative={false}
      hideControls
      withAsterisk={false}
      {...rest}
    />
  );
}
