import { Button, Group, Text } from "@mantine/core";
import { IconArrowRight } from "@tabler/icons-react";
import { useIncident } from "@/incident/context";
import { useSituation } from "@/live/store";
import { usePlans } from "@/plan/queries";
import { useRounds } from "@/ratings/queries";
import { useSectors } from "@/sectors/queries";
import classes from "./dashboard.module.css";
import { TABS } from "./features";
import { type TabName, useTab } from "./tab";

/** The first thing that is still undone, in the order of the work. A located phone comes before all else. */
function useNextStep(): [TabName, string] | undefined {
  const incident = useIncident();
  const sectors = useSectors().data;
  const rounds = useRounds().data;
  const plans = usePlans().data;
  const phone = useSituation("phones")?.[0];
  const drones = useSituation("drones");
  if (!sectors || !rounds || !plans) return undefined;
  const round = rounds.at(-1);
  const roundIsOpen = round?.result === null;

  if (phone?.pinned_down) return ["live", "The phone is located. Send a team."];
  if (phone) return ["live", "The phone has been heard. Keep a drone on it."];
  if (incident.role === "assessor" && roundIsOpen) return ["ratings", "Rate the sectors on your own sheet."];
  if (incident.role !== "coordinator") return undefined;
  if (!incident.last_known_point) return ["incident", "Place the last known point."];
  if (sectors.sectors.length === 0) return ["sectors", "Draw or import the sectors."];
  if (roundIsOpen) return ["ratings", "Collect the sheets, then close the round."];
  if (!round && sectors.faults.length > 0) return ["sectors", "Mend the sectors that overlap or cross."];
  if (!round || round.result?.retracted) return ["ratings", "When the sectors are ready, have them rated."];
  if (!plans.some((plan) => plan.final)) return ["plan", "Plan a drone route."];
  if (!drones?.length)
    return ["live", incident.is_exercise ? "Simulate the flight." : "Give the route to a ground station."];
  return ["log", "Record each sector that has been searched."];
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
