import { Alert, Button, Group, NativeSelect } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { IconPlayerPlay } from "@tabler/icons-react";
import { useState } from "react";
import { api, type Schemas, send } from "@/api/client";
import { useChange, useIncident, useIsCoordinator } from "@/incident/context";
import { JobStatus } from "@/jobs/JobStatus";
import { isUnfinished } from "@/jobs/queries";
import { useSituation } from "@/live/store";
import { point } from "@/map/geometry";
import { zoomTo } from "@/map/store";
import { type Plan, usePlans, useShownPlan } from "@/plan/queries";
import { distance, duration } from "@/ui/format";
import { NumberField } from "@/ui/NumberField";
import { Section, SectionButton } from "@/ui/Section";
import { useSimulation } from "./queries";

const SPEED_UPS = [1, 10, 30, 60, 120, 300, 1000].map((times) => ({
  value: String(times),
  label: times === 1 ? "Real time" : `${times}×`,
}));

export function SimulationSection() {
  const simulation = useSimulation();
  const reveal = simulation?.reveal;
  const fix = useSituation("phones")?.[0];
  const candidates = [useShownPlan(), ...(usePlans().data ?? [])];
  const plan = candidates.find((plan) => plan?.kind === "air" && plan.final);
  const canFly = useIsCoordinator();
  if (!useIncident().is_exercise || !(canFly || simulation)) return null;

  const invitation = plan
    ? `Hides a person by the map's probabilities and flies plan ${plan.number} to look for them.`
    : "Plan a drone route first, then fly it here.";
  return (
    <Section
      title="Exercise"
      hint={!simulation && invitation}
      action={
        reveal && (
          <SectionButton onClick={() => zoomTo([point(reveal.truth), ...(fix ? [fix.region95] : [])], 17)}>
            Show
          </SectionButton>
        )
      }
    >
      {reveal && <Outcome reveal={reveal} />}
      <JobStatus kinds={["simulated_flight"]} title="The simulated flight" />
      {canFly && plan && !isUnfinished(simulation?.job) && <StartFlight plan={plan} again={Boolean(simulation)} />}
    </Section>
  );
}

function StartFlight({ plan, again }: { plan: Plan; again: boolean }) {
  const [speedUp, setSpeedUp] = useInputState("60");
  const [seed, setSeed] = useState<number>();
  const start = useChange((path) =>
    send(
      api.POST("/api/v1/incidents/{incident_id}/simulation", {
        params: { path },
        body: { plan_id: plan.id, speed_up: Number(speedUp), seed },
      }),
    ),
  );
  return (
    <Group gap="xs" align="end" wrap="nowrap">
      <NativeSelect label="Speed-up" flex={1} data={SPEED_UPS} value={speedUp} onChange={setSpeedUp} />
      <NumberField
        label="Scenario"
        title="The same number and map hide the person in the same place."
        placeholder="Random"
        flex={1}
        allowDecimal={false}
        value={seed}
        onChange={setSeed}
      />
      <Button
        variant={again ? "default" : "filled"}
        leftSection={<IconPlayerPlay size={16} />}
        loading={start.isPending}
        onClick={() => start.mutate()}
      >
        Simulate flight
      </Button>
    </Group>
  );
}

function Outcome({ reveal }: { reveal: Schemas["Reveal"] }) {
  const flown = `${distance(reveal.flown_m)} and ${duration(reveal.flown_s)}`;
  return (
    <Alert
      p="sm"
      color={reveal.found ? "navy" : "yellow"}
      title={`${reveal.found ? "Found" : "Not found"} after ${flown}`}
    >
      {reveal.message}
    </Alert>
  );
}
