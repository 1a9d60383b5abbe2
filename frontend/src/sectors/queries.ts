import { keepPreviousData } from "@tanstack/react-query";
import { api, type Schemas, send } from "@/api/client";
import { useTopic } from "@/incident/context";

export type Sector = Schemas["SectorRead"];

/** `asOf` is a revision of the log. */
export const useSectors = (asOf?: number) =>
  useTopic(
    "sectors",
    `list ${asOf}`,
    (path) => send(api.GET("/api/v1/incidents/{incident_id}/sectors", { params: { path, query: { as_of: asOf } } })),
    { placeholderData: keepPreviousData },
  );
