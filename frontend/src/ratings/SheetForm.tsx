import { Alert, Button, Group, Switch, Text } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { memo, type ReactNode, useState } from "react";
import { selectSector } from "@/sectors/store";
import { Form } from "@/ui/Form";
import { area } from "@/ui/format";
import { Term } from "@/ui/Term";
import type { Answers, Round } from "./queries";
import { type Rating, RatingField, type Scale } from "./RatingField";

/** `rowChoice`: the assessor chooses whether ROW is on the sectors' scale or a percentage. */
const METHODS: Record<Round["method"], { scale: Scale; rowChoice: boolean; instruction: string }> = {
  swedish: {
    scale: "digits",
    rowChoice: true,
    instruction: "How likely is the person to be in each sector? 1 is very unlikely and 9 very likely.",
  },
  oconnor: {
    scale: "letters",
    rowChoice: false,
    instruction: "How likely is the person to be in each sector? A is very likely and I very unlikely.",
  },
  points: {
    scale: "number",
    rowChoice: false,
    instruction: "Share exactly 100 points between the sectors and ROW. None may get 0.",
  },
  proportional: {
    scale: "number",
    rowChoice: true,
    instruction: "Give each sector any score above 0. Twice the score means twice as likely.",
  },
};

interface Props {
  round: Pick<Round, "method" | "sectors" | "shares_out_row">;
  before: Answers | null;
  save: { mutate: (answers: Answers) => void; isPending: boolean; error: Error | null };
  children?: ReactNode;
}

/** One assessor's ratings. Nothing is filled in beforehand, since a default would sway them. */
export function SheetForm({ round: { method, sectors, shares_out_row: grows }, before, save, children }: Props) {
  const { scale, rowChoice, instruction } = METHODS[method];
  const [ratings, setRatings] = useSetState<Record<string, Rating>>(before?.ratings ?? {});
  const [row, setRow] = useState<Rating>(before?.row);
  const [rowIsPercent, setRowIsPercent] = useState(before?.row_is_percent ?? !rowChoice);
  const given = [...sectors.map((sector) => ratings[sector.id]), row].filter((rating) => rating !== undefined);
  const left = sectors.length + 1 - given.length;

  return (
    <Form
      onSubmit={() =>
        save.mutate({ ratings: ratings as Answers["ratings"], row: Number(row), row_is_percent: rowIsPercent })
      }
    >
      {children}
      {grows && (
        <Alert p="xs">
          The search is growing. Suppose that the person is in none of the earlier sectors, and rate the new ones
          against what is still outside.
        </Alert>
      )}
      <Text size="sm">{instruction}</Text>
      {sectors.map((sector) => (
        <SectorRating key={sector.id} sector={sector} scale={scale} value={ratings[sector.id]} onChange={setRatings} />
      ))}
      <div onFocus={() => selectSector(null)}>
        <RatingField
          name="Rest of the world"
          detail={<Term name="ROW">outside every sector</Term>}
          scale={rowIsPercent ? "percent" : scale}
          value={row}
          onChange={setRow}
        />
      </div>
      {rowChoice && (
        <Switch
          label="Give ROW as a percentage"
          checked={rowIsPercent}
          onChange={() => {
            setRowIsPercent(!rowIsPercent);
            setRow(undefined);
          }}
        />
      )}
      {save.error && (
        <Alert color="red" p="xs">
          {save.error.message}
        </Alert>
      )}
      <Group justify="space-between">
        <Text size="sm" c="dimmed" role="status">
          {left > 0 ? `${left} left to rate` : "All rated"}
          {method === "points" &&
            `, ${given.reduce((sum: number, rating) => sum + Number(rating), 0)} of 100 points used`}
        </Text>
        <Button type="submit" size="md" loading={save.isPending}>
          Hand in
        </Button>
      </Group>
    </Form>
  );
}

interface SectorProps {
  sector: Round["sectors"][number];
  scale: Scale;
  value: Rating;
  onChange: (byId: Record<string, Rating>) => void;
}

/** Memoised, since a sheet of 200 sectors has 1,800 radio buttons. */
const SectorRating = memo(function SectorRating({ sector: { id, name, area_m2 }, onChange, ...field }: SectorProps) {
  return (
    <div onFocus={() => selectSector(id)}>
      <RatingField name={name} detail={area(area_m2)} onChange={(rating) => onChange({ [id]: rating })} {...field} />
    </div>
  );
});
