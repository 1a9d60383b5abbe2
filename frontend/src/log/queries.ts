import { api, send } from "@/api/client";
import { type IncidentPath, useChange, useTopic } from "@/incident/context";

export const useEntries = () =>
  useTopic("log", "entries", (path) => send(api.GET("/api/v1/incidents/{incident_id}/log", { params: { path } })));

/** Withdraws the entry with a given revision. This is how anything is deleted, and retracting a retraction undoes it. */
export const retract = (path: IncidentPath, revision: number) =>
  send(api.POST("/api/v1/incidents/{incident_id}/log/{revision}/retract", { params: { path: { ...path, revision } } }));

export const useRetract = () => useChange(retract);
