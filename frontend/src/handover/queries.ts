import { api, send } from "@/api/client";
import { useTopic } from "@/incident/context";

/** The operational periods, oldest first, and how the incident ended if it has. */
export const useProgress = () =>
  useTopic("log", "progress", (path) =>
    send(api.GET("/api/v1/incidents/{incident_id}/progress", { params: { path } })),
  );

export const useIsClosed = () => Boolean(useProgress().data?.closure);
