import { Button, Checkbox, NativeSelect, SimpleGrid } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { IconDrone } from "@tabler/icons-react";
import { useState } from "react";
import { api, inForm, send } from "@/api/client";
import { asOptions, useChoices } from "@/api/install";
import { useChange, useIncident, useIsCoordinator } from "@/incident/context";
import { PositionField, useReadPosition } from "@/incident/PositionField";
import { JobStatus } from "@/jobs/JobStatus";
import { useSectors } from "@/sectors/queries";
import { Form } from "@/ui/Form";
import { NumberField } from "@/ui/NumberField";
import { Section, SectionButton } from "@/ui/Section";
import { showPlan, usePlans } from "./queries";

const TITLE = "Drone route";

interface Settings {
  planner?: string;
  drones?: number;
  speedMS?: number;
  heightM?: number;
  radiusM?: number;
  enduranceMin?: number;
  launch: string;
  returns: boolean;
  sectorsOnly: boolean;
}

export function AirPlanSection() {
  const placed = useIncident().last_known_point !== null;
  const planners = useChoices()?.air_planners;
  const hasPlans = Boolean(usePlans().data?.length);
  const sectorIds = useSectors().data?.sectors.map((sector) => sector.id) ?? [];
  const [adjusting, setAdjusting] = useState(false);
  const [settings, set] = useSetState<Settings>({
    drones: 1,
    speedMS: 10,
    heightM: 60,
    radiusM: 200,
    launch: "",
    returns: true,
    sectorsOnly: true,
  });
  const readPosition = useReadPosition();
  const request = useChange(
    async (path) => {
      const drone = {
        launch: settings.launch.trim() ? await readPosition(settings.launch) : null,
        sensor: { kind: "phone" as const, radius_m: settings.radiusM },
        speed_m_s: settings.speedMS,
        height_m: settings.heightM,
        endurance_min: settings.enduranceMin,
      };
      const body = {
        planner: settings.planner,
        sector_ids: settings.sectorsOnly && sectorIds.length > 0 ? sectorIds : null,
        drones: Array.from({ length: settings.drones ?? 1 }, () => drone),
        return_to_launch: settings.returns,
      };
      return send(api.POST("/api/v1/incidents/{incident_id}/plans/air", { params: { path }, body }));
    },
    {
      ...inForm,
      onSuccess() {
        showPlan(undefined);
        setAdjusting(false);
      },
    },
  );

  if (!useIsCoordinator())
    return !hasPlans && <Section title={TITLE} hint="The coordinator has not planned one yet." />;
  if (!placed) return <Section title={TITLE} hint="Place the last known point first." />;
  const status = <JobStatus kinds={["air_plan"]} title="Planning" />;
  if (hasPlans && !adjusting) {
    return (
      <Section
        title={TITLE}
        hint="Plan again when the map has changed, or to compare planners."
        action={<SectionButton onClick={() => setAdjusting(true)}>Plan another</SectionButton>}
      >
        {status}
      </Section>
    );
  }
  const planner = planners?.find(({ name }) => name === settings.planner) ?? planners?.[0];
  return (
    <Section
      title={TITLE}
      hint="For drones that listen for the person's phone. The likeliest ground comes first."
      action={hasPlans && <SectionButton onClick={() => setAdjusting(false)}>Cancel</SectionButton>}
    >
      <Form onSubmit={request.mutate} error={request.error}>
        <NativeSelect
          label="Planner"
          description={planner?.summary}
          inputWrapperOrder={["label", "input", "description"]}
          data={asOptions(planners)}
          value={planner?.name ?? ""}
          onChange={(event) => set({ planner: event.target.value })}
        />
        <SimpleGrid cols={3} spacing="xs" verticalSpacing="sm">
          <NumberField
            label="Drones"
            required
            allowDecimal={false}
            min={1}
            max={10}
            value={settings.drones}
            onChange={(drones) => set({ drones })}
          />
          <NumberField
            label="Speed (m/s)"
            required
            min={1}
            value={settings.speedMS}
            onChange={(speedMS) => set({ speedMS })}
          />
          <NumberField
            label="Height (m)"
            required
            min={1}
            value={settings.heightM}
            onChange={(heightM) => set({ heightM })}
          />
        </SimpleGrid>
        <SimpleGrid cols={2} spacing="xs">
          <NumberField
            label="Hears a phone within (m)"
            required
            min={1}
            value={settings.radiusM}
            onChange={(radiusM) => set({ radiusM })}
          />
          <NumberField
            label="Battery lasts (min)"
            placeholder="No limit"
            min={1}
            value={settings.enduranceMin}
            onChange={(enduranceMin) => set({ enduranceMin })}
          />
        </SimpleGrid>
        <PositionField
          label="Launch point"
          placeholder="The last known point"
          pickHint="Click where the drones take off."
          value={settings.launch}
          onChange={(launch) => set({ launch })}
        />
        <Checkbox
          label="Return to the launch point"
          checked={settings.returns}
          onChange={() => set({ returns: !settings.returns })}
        />
        {sectorIds.length > 0 && (
          <Checkbox
            label="Search only the sectors"
            checked={settings.sectorsOnly}
            onChange={() => set({ sectorsOnly: !settings.sectorsOnly })}
          />
        )}
        <Button type="submit" leftSection={<IconDrone size={18} />} loading={request.isPending}>
          Plan the route
        </Button>
      </Form>
      {status}
    </Section>
  );
}
