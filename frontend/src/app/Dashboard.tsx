import { Anchor } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Link } from "wouter";
import { api, hasStatus, send } from "@/api/client";
import { IncidentContext } from "@/incident/context";
import { watchIncident } from "@/live/socket";
import { showPlan } from "@/plan/queries";
import { selectTask } from "@/tasks/queries";
import { Boundary } from "@/ui/Boundary";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import classes from "./dashboard.module.css";
import { IncidentMap } from "./IncidentMap";
import { SidePanel } from "./SidePanel";

/** What is picked out in one incident means nothing in the next. */
function forgetChoices() {
  showPlan(undefined);
  selectTask(null);
}

export default function Dashboard({ id }: { id: string }) {
  const incident = useQuery({
    queryKey: ["incidents", id, "incident"],
    queryFn: () => send(api.GET("/api/v1/incidents/{incident_id}", { params: { path: { incident_id: id } } })),
  });
  const shutOut = hasStatus(incident.error, 404);
  const isOpen = incident.data !== undefined && !shutOut;
  useEffect(() => (isOpen ? watchIncident(id) : undefined), [id, isOpen]);
  useEffect(() => forgetChoices, []);

  if (!incident.data || shutOut) {
    return (
      <Page title={shutOut ? "No such incident" : "Opening the incident"} lead={shutOut && incident.error?.message}>
        {!shutOut && <Loaded query={incident}>{() => null}</Loaded>}
        <Anchor component={Link} href="/" size="sm">
          All incidents
        </Anchor>
      </Page>
    );
  }
  return (
    <IncidentContext value={incident.data}>
      <main className={classes.dashboard}>
        <SidePanel />
        <div className={classes.map}>
          <Boundary>
            <IncidentMap />
          </Boundary>
        </div>
      </main>
    </IncidentContext>
  );
}
