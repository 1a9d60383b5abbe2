import { Alert, Badge, Group, Stack, Text } from "@mantine/core";
import { useChoices } from "@/api/install";
import { Swatch } from "@/map/Legend";
import { type Palette, seriesColour, usePalette } from "@/map/palette";
import { Figure, Figures } from "@/ui/Figures";
import { distance, duration, percent } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { ChoosableRow, Rows } from "@/ui/Rows";
import { Section } from "@/ui/Section";
import { Term } from "@/ui/Term";
import { type Curve, PosChart } from "./PosChart";
import { type Plan, showPlan, usePlans, useShownPlan } from "./queries";

const MOST_COMPARED = 4;

/** The shown plan, its bound, and the other plans of its kind that were made on the same map. */
function curvesFor(shown: Plan, plans: Plan[], palette: Palette): Curve[] {
  const rivals = plans.filter(
    (plan) =>
      plan !== shown && plan.kind === shown.kind && (plan.revision === shown.revision || !(plan.stale || shown.stale)),
  );
  const curves = [shown, ...rivals].slice(0, MOST_COMPARED).map(({ number, curve }, index) => ({
    name: `Plan ${number}`,
    colour: seriesColour(palette, index),
    timeS: curve.time_s,
    pos: curve.pos,
  }));
  const { time_s: timeS, bound } = shown.curve;
  return bound ? [...curves, { name: "Upper bound", colour: palette.stale, timeS, pos: bound, isBound: true }] : curves;
}

export function PlansSection() {
  const shown = useShownPlan();
  const choices = useChoices();
  const plannerOf = (plan: Plan) =>
    (plan.kind === "air" ? choices?.air_planners : choices?.street_planners)?.find(({ name }) => name === plan.planner)
      ?.label ?? plan.planner;

  return (
    <Loaded query={usePlans()}>
      {(plans) =>
        plans.length > 0 && (
          <Section title="Plans">
            <Rows>
              {plans.map((plan) => (
                <ChoosableRow
                  key={plan.id}
                  title={`Plan ${plan.number} · ${plannerOf(plan)}`}
                  aside={<Standing plan={plan} />}
                  selected={plan === shown}
                  onClick={() => showPlan(plan === shown ? null : plan.id)}
                >
                  <PlanDetails plan={plan} plans={plans} />
                </ChoosableRow>
              ))}
            </Rows>
          </Section>
        )
      }
    </Loaded>
  );
}

function Standing({ plan }: { plan: Plan }) {
  if (!plan.final)
    return (
      <Badge component="span" color="gray">
        Unfinished
      </Badge>
    );
  if (plan.stale)
    return (
      <Badge component="span" color="yellow">
        Out of date
      </Badge>
    );
  return `POS ${percent(plan.pos, 0)}`;
}

function PlanDetails({ plan, plans }: { plan: Plan; plans: Plan[] }) {
  const palette = usePalette();
  const { routes } = plan;
  const meanTimeS = plan.mean_time_to_detection_s;
  return (
    <Stack gap="xs">
      {plan.stale && (
        <Alert color="yellow" p="xs">
          The map has changed since this was planned. Plan again to use what is known now.
        </Alert>
      )}
      <Figures>
        <Figure label="Length">{distance(routes.reduce((sum, route) => sum + route.length_m, 0))}</Figure>
        <Figure label={plan.kind === "air" ? "Flight time" : "Time"}>
          {duration(Math.max(...routes.map((route) => route.start_s + route.duration_s)))}
        </Figure>
        <Figure label={<Term name="POS" />}>{percent(plan.pos)}</Figure>
      </Figures>
      <Text size="sm" fw={550}>
        Chance of a find, against time
      </Text>
      <PosChart curves={curvesFor(plan, plans, palette)} />
      {meanTimeS !== null && (
        <Text size="sm">If this plan finds the person, it takes {duration(meanTimeS)} on average.</Text>
      )}
      {routes.length > 1 &&
        routes.map((route, index) => (
          <Group key={route.number} gap="xs" wrap="nowrap">
            <Swatch symbol="line" colour={seriesColour(palette, index)} />
            <Text size="sm" flex={1} miw={0}>
              {route.name}
            </Text>
            <Text size="sm" c="dimmed">
              {distance(route.length_m)} · {duration(route.duration_s)} · {percent(route.pos)}
            </Text>
          </Group>
        ))}
      {plan.notes.map((note) => (
        <Text key={note} size="xs" c="dimmed">
          {note}
        </Text>
      ))}
    </Stack>
  );
}
