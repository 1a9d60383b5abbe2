import { Button } from "@mantine/core";
import { IconRefresh } from "@tabler/icons-react";
import { useNow, useSituation } from "@/live/store";
import { type Station, useStations } from "@/stations/queries";
import { usePlans } from "../queries";
import { type DroneDraft, droneDraft, useDrafts } from "./drafts";

/** After a silence this long, the server too takes a drone to have landed. */
const LANDED_AFTER_MS = 600_000;

/** Fills the form with the drones that are flying, each as it was planned. */
export function ReplanButton() {
  const { air, edit } = useDrafts();
  const plans = usePlans().data;
  const now = useNow();
  const recent = useSituation("drones")?.filter((drone) => now - Date.parse(drone.reported_at) < LANDED_AFTER_MS);
  const flying = useStations().data?.filter(
    (station) => !station.revoked && recent?.some((drone) => drone.flight_id === station.flight_id),
  );
  if (!flying?.length) return null;

  function asPlanned({ assignment, flight_id, name }: Station): DroneDraft[] {
    const plan = plans?.find(({ id }) => id === assignment?.plan_id);
    const route = plan?.routes.find(({ number }) => number === assignment?.route_number);
    const asked = route && plan?.air_request?.drones[route.vehicle];
    const drone = asked ? droneDraft(asked) : air.drones[0];
    return drone ? [{ ...drone, count: 1, flight_id, name, endurance_left_min: undefined }] : [];
  }
  return (
    <Button
      variant="default"
      leftSection={<IconRefresh size={16} />}
      onClick={() => edit({ open: true, kind: "air", air: { ...air, drones: flying.flatMap(asPlanned) } })}
    >
      Replan from where the drones are
    </Button>
  );
}
