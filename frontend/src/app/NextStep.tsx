import { Button, Group, Text } from "@mantine/core";
import { IconArrowRight } from "@tabler/icons-react";
import { useProgress } from "@/handover/queries";
import { useIncident } from "@/incident/context";
import { isNarrow, usePinnedDown, useSituation } from "@/live/store";
import { usePlans } from "@/plan/queries";
import { useRounds } from "@/ratings/queries";
import { useSectors } from "@/sectors/queries";
import { useRoutesToGive } from "@/tasks/FirstRoutesSection";
import { isOpen, useResources, useTasks } from "@/tasks/queries";
import classes from "./dashboard.module.css";
import { TABS } from "./features";
import { type TabName, useTab } from "./tab";

const HIGH_ROW = 0.5;

/** The first thing that is still undone, in the order of the work. A located phone and a missing team come first. */
function useNextStep(): [TabName, string] | undefined {
  const incident = useIncident();
  const sectors = useSectors().data;
  const rounds = useRounds().data;
  const plans = usePlans().data;
  const tasks = useTasks().data;
  const resources = useResources().data;
  const progress = useProgress().data;
  const routesToGive = useRoutesToGive();
  const phone = useSituation("phones")?.[0];
  const pinnedDown = usePinnedDown();
  const drones = useSituation("drones")?.filter((drone) => drone.task_id === null);
  const odds = useSituation("odds");
  if (!sectors || !rounds || !plans || !tasks || !resources || !progress) return undefined;
  const round = rounds.at(-1);
  const roundIsOpen = round?.result === null;
  const overdue = tasks.find((task) => task.state === "overdue");
  const isCoordinator = incident.role === "coordinator";

  if (progress.closure && isCoordinator && tasks.some(isOpen))
    return ["tasks", "The incident is closed. Call in the teams that are still out."];
  if (progress.closure) return undefined;
  if (pinnedDown) return ["live", "The phone is located. Send a team."];
  if (overdue && isCoordinator) return ["tasks", `${overdue.resource.name} is overdue. Call them.`];
  if (phone && isNarrow(phone)) return ["live", "Start a team towards the phone, and keep a drone on it."];
  if (phone) return ["live", "The phone has been heard. Keep a drone on it."];
  if (incident.role === "assessor" && roundIsOpen) return ["ratings", "Rate the sectors on your own sheet."];
  if (!isCoordinator) return undefined;

  if (!incident.last_known_point) return ["incident", "Place the last known point."];
  if (routesToGive) return ["tasks", `Give the routes of plan ${routesToGive.plan.number} to teams.`];
  if (sectors.sectors.length + plans.length + tasks.length === 0) {
    if (!incident.last_known_point.seen_at) return ["incident", "Give the time last seen and the category, if known."];
    if (incident.person.category === "unknown") return ["incident", "Choose the person's category, if it is known."];
    if (!incident.map_files.some((file) => file.role === "streets"))
      return ["incident", "Add map data, so that routes and sectors follow the streets."];
    return ["plan", "Plan the first routes. They need no sectors."];
  }

  if (sectors.sectors.length === 0) return ["sectors", "Propose, draw or import the sectors."];
  if (roundIsOpen) return ["ratings", "Collect the sheets, then close the round."];
  if (!round && sectors.faults.length > 0) return ["sectors", "Mend the sectors that overlap or cross."];
  if (!round || round.result?.retracted) return ["ratings", "When the sectors are ready, have them rated."];
  if (sectors.unrated_ids.length > 0) return ["ratings", "Have the new sectors rated."];

  const airPlan = plans.find((plan) => plan.kind === "air" && plan.final);
  if (airPlan && !airPlan.stale && !drones?.length && !tasks.some((task) => task.plan_id === airPlan.id))
    return ["live", incident.is_exercise ? "Simulate the flight." : "Give the route to a ground station."];
  if (odds && odds.cumulative_pos > 0 && odds.row > HIGH_ROW)
    return ["sectors", "The person is now more likely outside the sectors. Grow the search."];
  if (resources.some((resource) => resource.on_task === null)) return ["tasks", "Send the free teams out."];
  if (tasks.some(isOpen)) return ["tasks", "Debrief each team as it comes back."];
  if (!airPlan) return ["plan", "Plan a drone route, or add teams under Tasks."];
  return ["tasks", "Add the teams at hand, and see where to send them."];
}

export function NextStep() {
  const step = useNextStep();
  const [openTab, setTab] = useTab();
  if (!step) return null;
  const [tab, advice] = step;
  return (
    <Group className={classes.nextStep} role="group" aria-label="Next step" wrap="nowrap" justify="space-between">
      <div aria-live="polite">
        <Text size="xs" c="dimmed" fw={600}>
          Next step
        </Text>
        <Text size="sm" fw={550}>
          {advice}
        </Text>
      </div>
      {tab !== openTab && (
        <Button flex="none" px="sm" rightSection={<IconArrowRight size={16} />} onClick={() => setTab(tab)}>
          {TABS[tab].label}
        </Button>
      )}
    </Group>
  );
}
