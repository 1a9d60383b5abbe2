import { api, type Schemas, send } from "@/api/client";
import { useChange, useTopic } from "@/incident/context";

export type Job = Schemas["JobRead"];

export const isUnfinished = (job?: Job) => job?.state === "queued" || job?.state === "running";

/** The incident's jobs of these kinds, newest first. */
export function useJobs(kinds: Job["kind"][]): Job[] {
  const jobs = useTopic("jobs", "list", (path) =>
    send(api.GET("/api/v1/incidents/{incident_id}/jobs", { params: { path } })),
  );
  return jobs.data?.filter((job) => kinds.includes(job.kind)) ?? [];
}

export const useCancelJob = () =>
  useChange((path, job: Job) =>
    send(
      api.POST("/api/v1/incidents/{incident_id}/jobs/{job_id}/cancel", {
        params: { path: { ...path, job_id: job.id } },
      }),
    ),
  );
