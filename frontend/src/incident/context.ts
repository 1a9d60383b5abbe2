import {
  type Query,
  useMutation,
  type UseMutationOptions,
  useQuery,
  type UseQueryOptions,
} from "@tanstack/react-query";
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

/** When the socket last named each topic, by `performance.now()`. */
const announcedAt = new Map<unknown, number>();

/** Fetches a topic that the socket says has changed. */
export function refetchAnnounced(incidentId: string, topic: Topic) {
  announcedAt.set(topic, performance.now());
  void refetch(incidentId, topic);
}

/** A working socket announces a change within about this long of the server's answer, before or after. */
const ANNOUNCED_WITHIN_MS = 200;

/** One's own change must show even if the socket has died unnoticed, so whatever it does not announce is fetched too. */
function refetchUnannounced(incidentId: string) {
  const since = performance.now() - ANNOUNCED_WITHIN_MS;
  const predicate = ({ queryKey: [, , topic] }: Query) => (announcedAt.get(topic) ?? 0) < since;
  const fetchRest = () => void queryClient.invalidateQueries({ queryKey: ["incidents", incidentId], predicate });
  setTimeout(fetchRest, ANNOUNCED_WITHIN_MS);
}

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
    // A refusal may mean that the screen is behind, and a form needs the latest version to show a clash.
    onSettled: (_, error) => (error ? void refetch(id) : refetchUnannounced(id)),
  });
}
