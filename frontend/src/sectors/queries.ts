import { api, type Schemas, send } from "@/api/client";
import { useTopic } from "@/incident/context";

export type Sector = Schemas["SectorRead"];

export const useSectors = () =>
  useTopic("sectors", "list", (path) => send(api.GET("/api/v1/incidents/{incident_id}/sectors", { params: { path } })));
