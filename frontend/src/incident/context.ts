import { useMutation, type UseMutationOptions, useQuery, type UseQueryOptions } from "@tanstack/react-query";
import { createContext, use } from "react";
import { queryClient, type Schemas } from "@/api/client";

export type Incident = Schemas["IncidentRead"];
export type Topic = Schemas["Changed"]["topic"];
/** The path parameter that every route of an incident takes. */
export type IncidentPath = { incident_id: string };

export const IncidentContext = createContext<Incident | null>(null);

export function useIncident(): Incident {
  const incident = use(IncidentContext);
  if (!incident) throw new Error("useIncident needs a Dashboard around it.");
  return incident;
}

export const useIsCoordinator = () => useIncident().role === "coordinator";

/** Fetches one topic of an incident again, or all of them. */
export const refetch = (incidentId: string, topic?: Topic) =>
  queryClient.invalidateQueries({ queryKey: ["incidents", incidentId, ...(topic ? [topic] : [])] });

/** Part of the open incident. It is fetched again whenever the socket says that its topic has changed. */
export function useTopic<T>(
  topic: Topic,
  name: string,
  fetch: (path: IncidentPath) => Promise<T>,
  options: Omit<UseQueryOptions<T>, "queryKey"> = {},
) {
  const { id } = useIncident();
  return useQuery({ ...options, queryKey: ["incidents", id, topic, name], queryFn: () => fetch({ incident_id: id }) });
}

/** A change to the open incident. Unless the options include `inForm`, a refusal is shown as a notification. */
export function useChange<Input = void, Output = unknown>(
  change: (path: IncidentPath, input: Input) => Promise<Output>,
  options: Pick<UseMutationOptions<Output, Error, Input>, "onSuccess" | "onError" | "meta"> = {},
) {
  const { id } = useIncident();
  return useMutation({
    ...options,
    mutationFn: (input: Input) => change({ incident_id: id }, input),
    // The socket brings the news too, but one's own change should show even while it is down.
    onSettled: () => void refetch(id),
  });
}
