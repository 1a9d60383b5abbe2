import { Chip, Group, Space, Text } from "@mantine/core";
import { lazy, Suspense, useState } from "react";
import { seriesColour, usePalette } from "@/map/palette";
import type { Curve } from "./PosChart";
import type { Plan } from "./queries";

const PosChart = lazy(() => import("./PosChart"));

const FIRST_RIVALS = 3;

const onSameMap = (a: Plan, b: Plan) => a.revision === b.revision || !(a.stale || b.stale);

/** A plan, its bound and any other plans on one chart. It starts with those of its kind that share its map. */
export function Comparison({ plan, others }: { plan: Plan; others: Plan[] }) {
  const palette = usePalette();
  const [chosenIds, setChosenIds] = useState<string[]>();
  const rivals = chosenIds
    ? others.filter((other) => chosenIds.includes(other.id))
    : others.filter((other) => other.kind === plan.kind && onSameMap(plan, other)).slice(0, FIRST_RIVALS);
  const curves: Curve[] = [plan, ...rivals].map(({ number, curve }, index) => ({
    name: `Plan ${number}`,
    colour: index === 0 ? palette.ink : seriesColour(palette, index - 1),
    timeS: curve.time_s,
    pos: curve.pos,
  }));
  const { time_s: timeS, bound } = plan.curve;
  if (bound) curves.push({ name: "Upper bound", colour: palette.stale, timeS, pos: bound, isBound: true });

  return (
    <>
      <Text size="sm" fw={550}>
        Chance of a find, against time
      </Text>
      <Suspense fallback={<Space h={181} />}>
        <PosChart curves={curves} />
      </Suspense>
      {others.length > 0 && (
        <Chip.Group multiple value={rivals.map((rival) => rival.id)} onChange={setChosenIds}>
          <Group gap={6} role="group" aria-label="Compare with">
            <Text size="xs" c="dimmed">
              Compare with
            </Text>
            {others.map(({ id, number }) => (
              <Chip key={id} value={id} size="xs">
                Plan {number}
              </Chip>
            ))}
          </Group>
        </Chip.Group>
      )}
      {rivals.some((rival) => !onSameMap(plan, rival)) && (
        <Text size="xs" c="dimmed">
          Each curve is for the map that its plan was made on, and these maps differ.
        </Text>
      )}
    </>
  );
}
