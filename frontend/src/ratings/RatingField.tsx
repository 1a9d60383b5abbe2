import { Group, Text } from "@mantine/core";
import { type ReactNode, useId } from "react";
import { NumberField } from "@/ui/NumberField";
import classes from "./ratings.module.css";

export type Rating = number | string | undefined;
export type Scale = "digits" | "letters" | "number" | "percent";

const STEPS = { digits: [1, 2, 3, 4, 5, 6, 7, 8, 9], letters: [..."ABCDEFGHI"] };

interface Props {
  name: string;
  detail?: ReactNode;
  scale: Scale;
  value: Rating;
  onChange: (rating: Rating) => void;
}

export function RatingField({ name, detail, scale, value, onChange }: Props) {
  const id = useId();
  const title = (
    <Text size="sm" c="dimmed" flex={1} miw={0}>
      <Text id={id} span inherit fw={650} c="var(--mantine-color-text)" mr={6}>
        {name}
      </Text>{" "}
      {detail}
    </Text>
  );
  if (scale === "number" || scale === "percent") {
    const asPercent = scale === "percent" && { rightSection: "%", max: 100 };
    return (
      <Group wrap="nowrap">
        {title}
        <NumberField
          aria-labelledby={id}
          w={110}
          size="md"
          required
          {...asPercent}
          value={typeof value === "number" ? value : undefined}
          onChange={onChange}
        />
      </Group>
    );
  }
  return (
    <>
      {title}
      <div role="radiogroup" aria-labelledby={id} className={classes.scale}>
        {STEPS[scale].map((step) => (
          <label key={step}>
            <input type="radio" name={id} required checked={value === step} onChange={() => onChange(step)} />
            {step}
          </label>
        ))}
      </div>
    </>
  );
}
