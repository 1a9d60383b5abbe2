import { create } from "zustand";
import { api, type Schemas, send } from "@/api/client";
import { useTopic } from "@/incident/context";

export type Plan = Schemas["PlanRead"];

/** Newest first. */
export const usePlans = () =>
  useTopic("plans", "list", (path) => send(api.GET("/api/v1/incidents/{incident_id}/plans", { params: { path } })));

/** Undefined follows the newest plan, and null shows none. */
const useChoice = create<{ planId?: string | null }>(() => ({}));

export const showPlan = (planId?: string | null) => useChoice.setState({ planId });

/** The plan that is drawn on the map. */
export function useShownPlan(): Plan | undefined {
  const plans = usePlans().data;
  const planId = useChoice((state) => state.planId);
  return planId === null ? undefined : (plans?.find((plan) => plan.id === planId) ?? plans?.[0]);
}
