import { Alert } from "@mantine/core";
import { api, type Schemas, send } from "@/api/client";
import { useChoices } from "@/api/install";
import { useChange, useIsCoordinator, useTopic } from "@/incident/context";
import { MethodSelect } from "@/ui/MethodSelect";
import { Section } from "@/ui/Section";

export function LocatorSection() {
  const choices = useChoices();
  const saved = useTopic("stations", "locator", (path) =>
    send(api.GET("/api/v1/incidents/{incident_id}/locator", { params: { path } })),
  ).data;
  const choose = useChange((path, body: Schemas["LocatorChoice"]) =>
    send(api.PUT("/api/v1/incidents/{incident_id}/locator", { params: { path }, body })),
  );
  if (!useIsCoordinator() || !saved || !choices) return null;
  const fromThesis = !saved.estimator.startsWith("field");
  return (
    <Section title="Locating method">
      <MethodSelect
        label="Estimator"
        methods={choices.estimators}
        value={saved.estimator}
        onChange={(estimator) => choose.mutate({ ...saved, estimator })}
      />
      {fromThesis && (
        <Alert color="yellow" p="xs">
          On real signals this estimator claims far more precision than it has. Use a field model before sending a team.
        </Alert>
      )}
      <MethodSelect
        label="Steering policy"
        methods={choices.policies}
        value={saved.policy}
        onChange={(policy) => choose.mutate({ ...saved, policy })}
      />
    </Section>
  );
}
