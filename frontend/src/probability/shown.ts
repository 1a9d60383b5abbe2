import { create } from "zustand";
import { api, type Schemas, send } from "@/api/client";
import type { IncidentPath } from "@/incident/context";
import { finished } from "@/jobs/queries";
import { useSituation } from "@/live/store";

export type MapView = Schemas["MapView"];

/** The map at other times, or as it stood at earlier revisions. */
export async function fetchMapViews(path: IncidentPath, moments: Schemas["Moment"][]): Promise<MapView[]> {
  const job = api.POST("/api/v1/incidents/{incident_id}/map-views", { params: { path }, body: { moments } });
  const params = await finished(path, send(job));
  return (await send(api.GET("/api/v1/incidents/{incident_id}/map-views/{job_id}", { params }))).views;
}

const useOtherView = create<{ view?: MapView }>(() => ({}));

/** Puts another moment on the screen in place of the present. Undefined goes back. */
export const showView = (view?: MapView) => useOtherView.setState({ view });

/** A part of the map that is on the screen, whichever moment that is. */
export function useShown<Part extends "odds" | "heatmap" | "contours">(part: Part) {
  const present = useSituation(part);
  return useOtherView((state) => state.view?.[part]) ?? present;
}
