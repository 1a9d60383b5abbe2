import { Box, Button, Checkbox, Group, NativeSelect, SimpleGrid, Text } from "@mantine/core";
import { IconWalk } from "@tabler/icons-react";
import { api, inForm, send } from "@/api/client";
import { useChoices } from "@/api/install";
import { useChange } from "@/incident/context";
import { PositionField, useReadPosition } from "@/incident/PositionField";
import { MapFiles } from "@/mapdata/MapFiles";
import { useBase } from "@/mapdata/store";
import { Fold } from "@/ui/Fold";
import { Form } from "@/ui/Form";
import { KM_H_PER_M_S } from "@/ui/format";
import { MethodSelect } from "@/ui/MethodSelect";
import { NumberField } from "@/ui/NumberField";
import {
  type Profile,
  PROFILES,
  type SearcherDraft,
  sectorIdsOf,
  type StreetDraft,
  ungrouped,
  useDrafts,
} from "./drafts";
import { GroundField, ScaledField } from "./fields";
import { Units } from "./Units";

export function StreetForm({ onSent }: { onSent: () => void }) {
  const { streets: draft, sectorIds, edit } = useDrafts();
  const set = (part: Partial<StreetDraft>) => edit({ streets: { ...draft, ...part } });
  const choices = useChoices();
  const readPosition = useReadPosition();
  const request = useChange(
    async (path) => {
      const { ground, searchers: groups, ...rest } = draft;
      const searchers = (await ungrouped(groups, readPosition)).map(({ place, ...team }) => ({
        ...team,
        start: place,
      }));
      const body = { ...rest, searchers, sector_ids: sectorIdsOf(ground, sectorIds) };
      return send(api.POST("/api/v1/incidents/{incident_id}/plans/streets", { params: { path }, body }));
    },
    { ...inForm, onSuccess: onSent },
  );

  if (!useBase().streets) {
    return (
      <>
        <Text size="sm">Street routes need the streets of the area.</Text>
        <MapFiles roles={["streets"]} />
      </>
    );
  }
  const usualSpeed = ({ profile = "foot" }: SearcherDraft) => KM_H_PER_M_S * (choices?.search_speeds_m_s[profile] ?? 0);
  return (
    <Form onSubmit={request.mutate} error={request.error}>
      <Units
        noun="Team"
        groups={draft.searchers}
        onChange={(searchers) => set({ searchers })}
        summary={(team) => `${PROFILES[team.profile ?? "foot"]}, ${team.time_limit_min ?? "?"} min`}
      >
        {(team, change, howMany) => (
          <>
            <Group gap="xs" wrap="nowrap" align="start">
              <Box w={64}>{howMany}</Box>
              <NativeSelect
                label="How they travel"
                flex={1}
                data={Object.entries(PROFILES).map(([value, label]) => ({ value, label }))}
                value={team.profile}
                onChange={(event) => change({ profile: event.target.value as Profile, speed_m_s: null })}
              />
            </Group>
            <SimpleGrid cols={3} spacing="xs">
              <NumberField
                label="Time limit (min)"
                required
                min={1}
                value={team.time_limit_min}
                onChange={(time_limit_min) => change({ time_limit_min })}
              />
              <ScaledField
                label="Speed (km/h)"
                times={KM_H_PER_M_S}
                placeholder={`Usually ${usualSpeed(team).toFixed(0)}`}
                min={0.5}
                value={team.speed_m_s}
                onChange={(speed_m_s) => change({ speed_m_s })}
              />
              <NumberField
                label="Sight range (m)"
                required
                min={1}
                value={team.sight_m}
                onChange={(sight_m) => change({ sight_m })}
              />
            </SimpleGrid>
            <PositionField
              label="Start"
              placeholder="The last known point"
              pickHint="Click where the team sets out."
              value={team.start}
              onChange={(start) => change({ start })}
            />
            <Checkbox
              label="Return to the start"
              checked={team.returns}
              onChange={() => change({ returns: !team.returns })}
            />
          </>
        )}
      </Units>
      <GroundField value={draft.ground} onChange={(ground) => set({ ground })} />
      <Fold title="Choice of planner">
        <MethodSelect
          label="Planner"
          methods={choices?.street_planners}
          value={draft.planner}
          onChange={(planner) => set({ planner })}
        />
      </Fold>
      <Button type="submit" leftSection={<IconWalk size={18} />} loading={request.isPending}>
        Plan the routes
      </Button>
    </Form>
  );
}
