import { Alert, Badge, Group, Stack, Text } from "@mantine/core";
import { useChoices } from "@/api/install";
import { useIsCoordinator } from "@/incident/context";
import { isUnfinished, useJobs } from "@/jobs/queries";
import { Figure, Figures } from "@/ui/Figures";
import { distance, duration, percent } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { ChoosableRow, Rows } from "@/ui/Rows";
import { Section, SectionButton } from "@/ui/Section";
import { Term } from "@/ui/Term";
import { Comparison } from "./Comparison";
import { ExportDialog } from "./ExportDialog";
import { type Plan, PLAN_JOBS, showPlan, usePlans, useShownPlan } from "./queries";
import { useDrafts } from "./request/drafts";
import { RouteList } from "./RouteList";

export function PlansSection() {
  const shown = useShownPlan();
  const choices = useChoices();
  const titleOf = ({ number, kind, planner }: Plan) => {
    const [who, planners] = kind === "air" ? ["Drones", choices?.air_planners] : ["Streets", choices?.street_planners];
    return `Plan ${number} · ${who} · ${planners?.find(({ name }) => name === planner)?.label ?? planner}`;
  };

  return (
    <Loaded query={usePlans()}>
      {(plans) =>
        plans.length > 0 && (
          <Section title="Plans">
            <Rows>
              {plans.map((plan) => (
                <ChoosableRow
                  key={plan.id}
                  title={titleOf(plan)}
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
  const improving = isUnfinished(useJobs(PLAN_JOBS).find((job) => job.id === plan.id));
  if (plan.final && !plan.stale) return `POS ${percent(plan.pos)}`;
  const [label, colour] = plan.final ? ["Out of date", "yellow"] : improving ? ["Improving"] : ["Unfinished", "gray"];
  return (
    <Badge component="span" color={colour}>
      {label}
    </Badge>
  );
}

function PlanDetails({ plan, plans }: { plan: Plan; plans: Plan[] }) {
  const { startFrom } = useDrafts();
  const { routes } = plan;
  const meanTimeS = plan.mean_time_to_detection_s;
  const canPlan = useIsCoordinator();
  return (
    <Stack gap="xs">
      {plan.stale && (
        <Alert color="yellow" p="xs">
          The map or the airspace has changed since this was planned. Plan again to use what is known now.
        </Alert>
      )}
      <Figures>
        <Figure label="Length">{distance(routes.reduce((sum, route) => sum + route.length_m, 0))}</Figure>
        <Figure label={plan.kind === "air" ? "Flight time" : "Time"}>
          {duration(Math.max(...routes.map((route) => route.start_s + route.duration_s)))}
        </Figure>
        <Figure label={<Term name="POS" />}>{percent(plan.pos)}</Figure>
      </Figures>
      <Group gap="xs">
        {plan.final && <ExportDialog plan={plan} />}
        {canPlan && <SectionButton onClick={() => startFrom(plan)}>Plan again</SectionButton>}
      </Group>
      <Comparison plan={plan} others={plans.filter((other) => other !== plan)} />
      {routes.some((route) => route.start_s > 0) && (
        <Text size="sm">The flight time runs from first take-off to last landing, with battery changes.</Text>
      )}
      {meanTimeS !== null && (
        <Text size="sm">If this plan finds the person, it takes {duration(meanTimeS)} on average.</Text>
      )}
      <RouteList plan={plan} />
      {plan.unreachable.length > 0 && (
        <Text size="sm">Streets dotted in red are within range, but a team has no legal way to them.</Text>
      )}
      {plan.notes.map((note) => (
        <Text key={note} size="xs" c="dimmed">
          {note}
        </Text>
      ))}
    </Stack>
  );
}
