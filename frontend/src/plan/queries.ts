import { create } from "zustand";
import { api, type Schemas, send } from "@/api/client";
import { useTopic } from "@/incident/context";
import type { Job } from "@/jobs/queries";
import { zoomTo } from "@/map/store";

export type Plan = Schemas["PlanRead"];
export type Route = Schemas["RouteRead"];

export const PLAN_JOBS: Job["kind"][] = ["air_plan", "street_plan"];

/** Newest first. */
export const usePlans = () =>
  useTopic("plans", "list", (path) => send(api.GET("/api/v1/incidents/{incident_id}/plans", { params: { path } })));

/** An undefined plan follows the newest, and null shows none. */
const useChoice = create<{ planId?: string | null; routeNumber?: number }>(() => ({}));

export const showPlan = (planId?: string | null) => useChoice.setState({ planId, routeNumber: undefined });
export const pickRoute = (routeNumber?: number) => useChoice.setState({ routeNumber });

export function zoomToRoutes(routes: Route[]) {
  const lines = routes.map((route) => route.line);
  zoomTo(lines, 16);
}

/** The plan that is drawn on the map. */
export function useShownPlan(): Plan | undefined {
  const plans = usePlans().data;
  const planId = useChoice((state) => state.planId);
  return planId === null ? undefined : (plans?.find((plan) => plan.id === planId) ?? plans?.[0]);
}

/** The route of the shown plan that stands out on the map. */
export function usePickedRoute(): Route | undefined {
  const routeNumber = useChoice((state) => state.routeNumber);
  return useShownPlan()?.routes.find(({ number }) => number === routeNumber);
}
