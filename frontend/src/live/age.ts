import type { Schemas } from "@/api/client";
import { isUnfinished, useJobs } from "@/jobs/queries";
import { useLive, useNow } from "./store";

export type Drone = Schemas["DroneNow"];

const OLD_AFTER_S = 30;

/** How long ago a drone reported, and whether that is too long to trust its position. */
export function useAge(drone: Drone) {
  const ageS = (useNow() - Date.parse(drone.reported_at)) / 1000;
  const connected = useLive((state) => state.connection === "live");
  const simulating = isUnfinished(useJobs(["simulated_flight"])[0]);
  // In a sped-up flight, minutes pass on the incident's clock between one picture and the next.
  const racing = drone.simulated && simulating && connected;
  return { ageS, isOld: ageS > OLD_AFTER_S && !racing };
}
