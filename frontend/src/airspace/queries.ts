import { api, send } from "@/api/client";
import { useTopic } from "@/incident/context";

export const useZones = () =>
  useTopic("sectors", "no-fly zones", (path) =>
    send(api.GET("/api/v1/incidents/{incident_id}/no-fly-zones", { params: { path } })),
  );
