import { useQuery } from "@tanstack/react-query";
import { create } from "zustand";
import { api, type Schemas, send } from "@/api/client";
import { type IncidentPath, useTopic } from "@/incident/context";

export type Task = Schemas["TaskRead"];
export type Resource = Schemas["ResourceRead"];

/** A task becomes overdue with no entry in the log to announce it. */
export const OVERDUE_CHECK_MS = 20_000;

/** Oldest first. */
export const useTasks = () =>
  useTopic("log", "tasks", (path) => send(api.GET("/api/v1/incidents/{incident_id}/tasks", { params: { path } })), {
    refetchInterval: OVERDUE_CHECK_MS,
  });

export const isOpen = (task: Task) => task.state !== "debriefed";

export const useResources = () =>
  useTopic("log", "resources", (path) =>
    send(api.GET("/api/v1/incidents/{incident_id}/resources", { params: { path } })),
  );

export const useFreeResources = () => useResources().data?.filter((resource) => resource.on_task === null) ?? [];

export const useResourceDefaults = () =>
  useQuery({
    queryKey: ["resource-defaults"],
    queryFn: () => send(api.GET("/api/v1/resource-defaults")),
    staleTime: Infinity,
  });

export const addResource = (path: IncidentPath, body: Schemas["ResourceCreate"]) =>
  send(api.POST("/api/v1/incidents/{incident_id}/resources", { params: { path }, body }));

/** Gives all the tasks, or none. */
export const assign = (path: IncidentPath, ...tasks: Schemas["TaskCreate"][]) =>
  send(api.POST("/api/v1/incidents/{incident_id}/tasks/together", { params: { path }, body: { tasks } }));

/** The task that is picked out, both in the panel and on the map. */
export const useSelectedTask = create<{ id: number | null }>(() => ({ id: null }));

export const selectTask = (id: number | null) => useSelectedTask.setState({ id });
