import { api, send } from "@/api/client";
import { useTopic } from "@/incident/context";

/** The latest simulated flight, or null. */
export const useSimulation = () =>
  useTopic("jobs", "simulation", (path) =>
    send(api.GET("/api/v1/incidents/{incident_id}/simulation", { params: { path } })),
  ).data;
