import { Box, Button, Checkbox, Group, SimpleGrid, Text } from "@mantine/core";
import { IconDrone } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { api, inForm, type Schemas, send } from "@/api/client";
import { useChoices } from "@/api/install";
import { useChange, useIncident } from "@/incident/context";
import { PositionField, useReadPosition } from "@/incident/PositionField";
import { Fold } from "@/ui/Fold";
import { Form } from "@/ui/Form";
import { MethodSelect } from "@/ui/MethodSelect";
import { NumberField } from "@/ui/NumberField";
import { SectionButton } from "@/ui/Section";
import { type AirDraft, type DroneDraft, sectorIdsOf, ungrouped, useDrafts } from "./drafts";
import { GroundField, ScaledField } from "./fields";
import { CameraFields, ReachField, SENSOR_NAMES, SensorSelect } from "./SensorFields";
import { Units } from "./Units";

export function AirForm({ onSent }: { onSent: () => void }) {
  const { air, sectorIds, edit } = useDrafts();
  const set = (part: Partial<AirDraft>) => edit({ air: { ...air, ...part } });
  const knowsTerrain = useIncident().map_files.some((file) => file.role === "elevation");
  const readPosition = useReadPosition();
  const request = useChange(
    async (path) => {
      const { ground, drones: groups, ...rest } = air;
      const drones = (await ungrouped(groups, readPosition)).map(
        ({ place, ...drone }) => ({ ...drone, launch: place }) as Schemas["DroneRequest-Input"],
      );
      const body = { ...rest, drones, sector_ids: sectorIdsOf(ground, sectorIds) };
      return send(api.POST("/api/v1/incidents/{incident_id}/plans/air", { params: { path }, body }));
    },
    {
      ...inForm,
      onSuccess() {
        // What a battery has left now will be wrong by the next plan.
        set({ drones: air.drones.map((drone) => ({ ...drone, endurance_left_min: undefined })) });
        onSent();
      },
    },
  );
  return (
    <Form onSubmit={request.mutate} error={request.error}>
      <Units
        noun="Drone"
        groups={air.drones}
        onChange={(drones) => set({ drones })}
        summary={(drone) => (drone.flight_id ? "In the air" : SENSOR_NAMES[drone.sensor.kind])}
      >
        {(drone, change, howMany) => <DroneFields drone={drone} change={change} howMany={howMany} />}
      </Units>
      <GroundField value={air.ground} onChange={(ground) => set({ ground })} />
      <MethodSelect
        label="Planner"
        methods={useChoices()?.air_planners}
        value={air.planner}
        onChange={(planner) => set({ planner })}
      />
      <Fold title="Wind, ceiling and sorties">
        <SimpleGrid cols={2} spacing="xs" verticalSpacing="sm">
          <NumberField label="Wind (m/s)" max={60} value={air.wind_m_s} onChange={(wind_m_s) => set({ wind_m_s })} />
          <NumberField
            label="Wind from (° true)"
            max={360}
            value={air.wind_from_deg}
            onChange={(wind_from_deg) => set({ wind_from_deg })}
          />
          <NumberField
            label="Ceiling above ground (m)"
            required
            min={5}
            value={air.ceiling_m}
            onChange={(ceiling_m) => set({ ceiling_m })}
          />
          <NumberField
            label="Sorties for each drone"
            placeholder="As many as needed"
            allowDecimal={false}
            min={1}
            max={20}
            value={air.sorties ?? undefined}
            onChange={(sorties) => set({ sorties })}
          />
        </SimpleGrid>
        <Checkbox
          label="Return to the launch point"
          checked={air.return_to_launch}
          onChange={() => set({ return_to_launch: !air.return_to_launch })}
        />
      </Fold>
      {!knowsTerrain && (
        <Text size="sm" c="dimmed">
          The drones will not climb for hills. To follow the ground, first upload an elevation file below.
        </Text>
      )}
      <Button type="submit" leftSection={<IconDrone size={18} />} loading={request.isPending}>
        Plan the route
      </Button>
    </Form>
  );
}

interface DroneProps {
  drone: DroneDraft;
  change: (part: Partial<DroneDraft>) => void;
  howMany: ReactNode;
}

function DroneFields({ drone, change, howMany }: DroneProps) {
  const sensor = { sensor: drone.sensor, onChange: (sensor: DroneDraft["sensor"]) => change({ sensor }) };
  return (
    <>
      {drone.flight_id && <InTheAir drone={drone} change={change} />}
      <Group gap="xs" wrap="nowrap" align="start">
        {!drone.flight_id && <Box w={64}>{howMany}</Box>}
        <SensorSelect {...sensor} />
        <ReachField {...sensor} />
      </Group>
      <CameraFields {...sensor} heightM={drone.height_m} />
      <SimpleGrid cols={2} spacing="xs" verticalSpacing="sm">
        <NumberField
          label="Speed (m/s)"
          required
          min={0.5}
          max={60}
          value={drone.speed_m_s}
          onChange={(speed_m_s) => change({ speed_m_s })}
        />
        <NumberField
          label="Height above ground (m)"
          required
          min={5}
          value={drone.height_m}
          onChange={(height_m) => change({ height_m })}
        />
        <NumberField
          label="Battery lasts (min)"
          placeholder="No limit"
          min={1}
          value={drone.endurance_min ?? undefined}
          onChange={(endurance_min) => change({ endurance_min })}
        />
        <ScaledField
          label="Reserve (%)"
          times={100}
          required
          max={90}
          value={drone.reserve}
          onChange={(reserve) => change({ reserve })}
        />
      </SimpleGrid>
      <PositionField
        label="Launch point"
        placeholder="The last known point"
        pickHint="Click where the drone takes off."
        value={drone.start}
        onChange={(start) => change({ start })}
      />
    </>
  );
}

function InTheAir({ drone, change }: Omit<DroneProps, "howMany">) {
  return (
    <>
      <Group gap="xs" wrap="nowrap">
        <Text size="sm" flex={1}>
          {drone.name} starts from where it last reported, and lands at its launch point.
        </Text>
        <SectionButton onClick={() => change({ flight_id: null, endurance_left_min: null })}>
          It has landed
        </SectionButton>
      </Group>
      {drone.endurance_min && (
        <NumberField
          label="Battery left now (min)"
          required
          min={1}
          max={drone.endurance_min}
          value={drone.endurance_left_min ?? undefined}
          onChange={(endurance_left_min) => change({ endurance_left_min })}
        />
      )}
    </>
  );
}
