import { api, type Schemas, send } from "@/api/client";
import { useTopic } from "@/incident/context";

export type Round = Schemas["RoundRead"];
export type Answers = Schemas["SheetRead"]["answers"] & object;

/** Oldest first. Only the last can be open. */
export const useRounds = () =>
  useTopic("ratings", "rounds", (path) =>
    send(api.GET("/api/v1/incidents/{incident_id}/rounds", { params: { path } })),
  );
