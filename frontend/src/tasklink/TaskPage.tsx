import { Alert, List, Text } from "@mantine/core";
import { useHash } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { api, hasStatus, saveFile, send, withToken } from "@/api/client";
import { OVERDUE_CHECK_MS } from "@/tasks/queries";
import { taskSize } from "@/tasks/words";
import { Boundary } from "@/ui/Boundary";
import { DownloadButton } from "@/ui/DownloadButton";
import { Figure, Figures } from "@/ui/Figures";
import { dateAndTime } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { Section } from "@/ui/Section";
import { SharingControls } from "./SharingControls";
import classes from "./tasklink.module.css";

const TaskMap = lazy(() => import("./TaskMap"));

/** One team's task on a phone. The token after the `#` stands in for an account. */
export function TaskPage() {
  const token = useHash({ getInitialValueInEffect: false })[0].slice(1);
  return <LinkedTask key={token} token={token} />;
}

function LinkedTask({ token }: { token: string }) {
  const query = useQuery({
    queryKey: ["task", token],
    queryFn: () => send(api.GET("/api/v1/task", withToken(token))),
    refetchInterval: OVERDUE_CHECK_MS,
  });
  if (hasStatus(query.error, 401)) return <Page title="No task" lead={query.error?.message} />;
  if (!query.data)
    return (
      <Page title="Task">
        <Loaded query={query}>{() => null}</Loaded>
      </Page>
    );

  const { task, incident_name: incident, time_zone: zone, person_name: name, person_description: looks } = query.data;
  return (
    <Page title={`Task ${task.number} for ${task.resource.name}`} lead={`${incident}: search ${task.name}`} width={520}>
      {task.state === "overdue" && (
        <Alert color="red" p="xs">
          You are overdue. Call the coordinator.
        </Alert>
      )}
      <div className={classes.map}>
        <Boundary>
          <Suspense>
            <TaskMap page={query.data} token={token} />
          </Suspense>
        </Boundary>
      </div>
      <Figures>
        <Figure label={task.area_m2 === null ? "Length" : "Area"}>{taskSize(task)}</Figure>
        <Figure label="Report back by">{dateAndTime(task.due_at, zone)}</Figure>
      </Figures>
      <SharingControls token={token} />
      {task.instructions && (
        <Section title="Instructions">
          <Text className={classes.lines}>{task.instructions}</Text>
        </Section>
      )}
      {(name || looks) && (
        <Section title="Missing person">
          <Text className={classes.lines}>
            <b>{name}</b>
            {name && "\n"}
            {looks}
          </Text>
        </Section>
      )}
      <DownloadButton
        size="md"
        download={() => saveFile(api.GET("/api/v1/task/gpx", { ...withToken(token), parseAs: "blob" }))}
      >
        Download GPX
      </DownloadButton>
      {task.turns.length > 0 && (
        <Section title="Turn list">
          <List type="ordered" spacing={6} pl="lg">
            {task.turns.map((turn, index) => (
              <List.Item key={index}>{turn.text}</List.Item>
            ))}
          </List>
        </Section>
      )}
    </Page>
  );
}
