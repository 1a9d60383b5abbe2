import { api, type Schemas, send } from "@/api/client";
import { type IncidentPath, useChange, useTopic } from "@/incident/context";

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

const POLL_MS = 250;

/** Waits for a job whose result only the asker needs, and returns the path parameters by which to fetch it. */
export async function finished(path: IncidentPath, request: Promise<Job>) {
  let job = await request;
  const params = { path: { ...path, job_id: job.id } };
  while (isUnfinished(job)) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    job = await send(api.GET("/api/v1/incidents/{incident_id}/jobs/{job_id}", { params }));
  }
  if (job.state !== "done") throw new Error(job.message);
  return params;
}
