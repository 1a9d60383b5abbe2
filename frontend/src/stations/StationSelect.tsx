import { NativeSelect } from "@mantine/core";
import { useIsCoordinator } from "@/incident/context";
import type { Plan, Route } from "@/plan/queries";
import { useAssign, useStations } from "./queries";

/** Gives a route to one of the ground stations, if there are any. */
export function StationSelect({ plan, route }: { plan: Plan; route: Route }) {
  const stations = useStations().data?.filter(
    ({ revoked, retracted, simulated }) => !(revoked || retracted || simulated),
  );
  const assign = useAssign();
  if (!useIsCoordinator() || !stations?.length) return null;
  const holder = stations.find(
    ({ assignment }) => assignment?.plan_id === plan.id && assignment.route_number === route.number,
  );
  return (
    <NativeSelect
      size="xs"
      aria-label={`Ground station of ${route.name}`}
      data={[
        { value: "", label: "Give it to a station", disabled: true },
        ...stations.map(({ id, name }) => ({ value: id, label: id === holder?.id ? `Given to ${name}` : name })),
      ]}
      value={holder?.id ?? ""}
      onChange={(event) =>
        assign.mutate({ stationId: event.target.value, plan_id: plan.id, route_number: route.number })
      }
    />
  );
}
