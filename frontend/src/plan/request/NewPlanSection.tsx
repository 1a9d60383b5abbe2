import { SegmentedControl } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { api, send } from "@/api/client";
import { useIncident, useIsCoordinator } from "@/incident/context";
import { JobStatus } from "@/jobs/JobStatus";
import { isUnfinished, useJobs } from "@/jobs/queries";
import { Section, SectionButton } from "@/ui/Section";
import { type Plan, PLAN_JOBS, showPlan, usePlans } from "../queries";
import { AirForm } from "./AirForm";
import { useDrafts } from "./drafts";
import { ReplanButton } from "./ReplanButton";
import { StreetForm } from "./StreetForm";

const TITLE = "New plan";
const KINDS: { value: Plan["kind"]; label: string }[] = [
  { value: "air", label: "Drones" },
  { value: "streets", label: "Street teams" },
];

/** Has a worker read the map while the form is being filled in. If that fails, so will the plan, and it says why. */
function Preparation() {
  const path = { incident_id: useIncident().id };
  useQuery({
    queryKey: ["plan preparation", path],
    queryFn: () => send(api.POST("/api/v1/incidents/{incident_id}/plans/preparations", { params: { path } })),
    refetchOnWindowFocus: false,
  });
  return null;
}

export function NewPlanSection() {
  const placed = useIncident().last_known_point !== null;
  const plans = usePlans().data;
  const jobs = useJobs(PLAN_JOBS);
  const busy = jobs.some(isUnfinished);
  const { open, kind, edit } = useDrafts();
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => {
    top.current?.closest("[role=tabpanel]")?.scrollTo({ top: 0 });
  }, [open, busy]);

  if (!useIsCoordinator())
    return plans?.length === 0 && <Section title="Plans" hint="The coordinator has not planned any routes yet." />;
  if (!placed) return <Section title={TITLE} hint="Place the last known point first." />;
  if (!plans) return null;

  // News that a job is done can come just before its plan does.
  const canClose = plans.length > 0 || busy || jobs[0]?.state === "done";
  const showForm = open || !canClose;
  const onSent = () => {
    showPlan(undefined);
    edit({ open: false, kind });
  };
  return (
    <div ref={top}>
      <Section
        title={TITLE}
        action={
          canClose && (
            <SectionButton onClick={() => edit({ open: !open })}>{open ? "Close" : "Plan another"}</SectionButton>
          )
        }
      >
        <JobStatus kinds={PLAN_JOBS} title="Planning" />
        {!open && <ReplanButton />}
        {showForm && (
          <>
            <Preparation />
            <SegmentedControl aria-label="Plan for" data={KINDS} value={kind} onChange={(kind) => edit({ kind })} />
            {kind === "air" ? <AirForm onSent={onSent} /> : <StreetForm onSent={onSent} />}
          </>
        )}
      </Section>
    </div>
  );
}
