import { Group, List, ScrollArea, Stack, Text } from "@mantine/core";
import { Swatch } from "@/map/Legend";
import { seriesColour, usePalette } from "@/map/palette";
import { StationSelect } from "@/stations/StationSelect";
import { distance, duration, percent } from "@/ui/format";
import { ChoosableRow, Rows } from "@/ui/Rows";
import { ExportDialog } from "./ExportDialog";
import { pickRoute, type Plan, type Route, usePickedRoute, zoomToRoutes } from "./queries";

/** A plan's routes under their numbers on the map. Choosing one picks it out there. */
export function RouteList({ plan }: { plan: Plan }) {
  const palette = usePalette();
  const picked = usePickedRoute();
  const pick = (route?: Route) => {
    pickRoute(route?.number);
    zoomToRoutes(route ? [route] : plan.routes);
  };
  return (
    <Rows>
      {plan.routes.map((route) => (
        <ChoosableRow
          key={route.number}
          title={
            <Group component="span" gap={6} wrap="nowrap">
              <Swatch symbol="line" colour={seriesColour(palette, route.number - 1)} />
              {route.name}
            </Group>
          }
          aside={`${distance(route.length_m)} · ${duration(route.duration_s)} · ${percent(route.pos)}`}
          selected={route === picked}
          onClick={() => pick(route === picked ? undefined : route)}
        >
          <Stack gap="xs">
            {plan.kind === "air" ? <Sortie route={route} /> : <Turns route={route} />}
            {plan.final && (
              <Group gap="xs">
                <ExportDialog plan={plan} route={route} />
                {plan.kind === "air" && <StationSelect plan={plan} route={route} />}
              </Group>
            )}
          </Stack>
        </ChoosableRow>
      ))}
    </Rows>
  );
}

function Sortie({ route }: { route: Route }) {
  const when = route.start_s > 0 ? `after ${duration(route.start_s)}` : "at once";
  return (
    <Text size="sm">
      Starts {when} and flies {distance(route.height_above_ground_m ?? 0)} up at {route.speed_m_s} m/s, through{" "}
      {route.line.coordinates.length} waypoints. It searches a strip {distance(route.swath_m)} wide.
    </Text>
  );
}

function Turns({ route }: { route: Route }) {
  return (
    <ScrollArea.Autosize
      mah={240}
      type="auto"
      viewportProps={{ tabIndex: 0, role: "group", "aria-label": "Turn list" }}
    >
      <List type="ordered" size="sm" spacing={2} pl="xl" pr="sm">
        {route.turns.map((turn, index) => (
          <List.Item key={index}>{turn.text}</List.Item>
        ))}
      </List>
    </ScrollArea.Autosize>
  );
}
