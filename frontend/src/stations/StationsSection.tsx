import { Badge, Button, NativeSelect, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";
import { api, inForm, send } from "@/api/client";
import { useChange, useIsCoordinator } from "@/incident/context";
import { usePlans } from "@/plan/queries";
import { confirm } from "@/ui/confirm";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { NumberField } from "@/ui/NumberField";
import { Row, Rows } from "@/ui/Rows";
import { Section, SectionButton } from "@/ui/Section";
import { Secret } from "@/ui/ShareLink";
import { type Station, useAssign, useStations } from "./queries";

export function StationsSection() {
  const stations = useStations();
  if (!useIsCoordinator()) return null;
  const add = (
    <Dialog
      title="Add a ground station"
      trigger={(open) => <SectionButton onClick={open}>Add a station</SectionButton>}
    >
      {(close) => <EnrolForm onDone={close} />}
    </Dialog>
  );
  return (
    <Section
      title="Ground stations"
      hint="Each fetches its route and reports its drone's positions and signal readings."
      action={add}
    >
      <Loaded query={stations}>
        {(list) => (
          <Rows>
            {list
              .filter((station) => !station.simulated)
              .map((station) => (
                <StationRow key={station.id} station={station} />
              ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}

function StationRow({ station }: { station: Station }) {
  const revoke = useChange((path) =>
    send(
      api.POST("/api/v1/incidents/{incident_id}/stations/{station_id}/revoke", {
        params: { path: { ...path, station_id: station.id } },
      }),
    ),
  );
  if (station.revoked || station.retracted) {
    return (
      <Row title={station.name}>
        <Badge color="gray">{station.retracted ? "Retracted" : "Revoked"}</Badge>
      </Row>
    );
  }
  const askToRevoke = () =>
    confirm({
      title: `Revoke the token of ${station.name}?`,
      consequence: "It can send nothing more. What it has sent still counts.",
      verb: "Revoke",
      onConfirm: revoke.mutate,
    });
  return (
    <Row title={station.name}>
      <RouteSelect station={station} />
      <SectionButton px="xs" onClick={askToRevoke}>
        Revoke
      </SectionButton>
    </Row>
  );
}

function RouteSelect({ station: { id, name, assignment } }: { station: Station }) {
  const plans = usePlans().data?.filter((plan) => plan.kind === "air" && plan.final) ?? [];
  const assign = useAssign();
  const choose = (chosen: string) => {
    const [planId = "", route] = chosen.split("/");
    assign.mutate({ stationId: id, plan_id: planId, route_number: Number(route) });
  };
  const routes = plans.flatMap((plan) =>
    plan.routes.map((route) => ({
      value: `${plan.id}/${route.number}`,
      label: `Plan ${plan.number}: ${route.name}${plan.stale ? " (out of date)" : ""}`,
    })),
  );
  const value = assignment ? `${assignment.plan_id}/${assignment.route_number}` : "";
  const unlisted = routes.some((route) => route.value === value)
    ? []
    : [{ value, label: assignment ? "An older plan" : "No route", disabled: true }];
  return (
    <NativeSelect
      size="xs"
      aria-label={`Route of ${name}`}
      data={[...unlisted, ...routes]}
      value={value}
      onChange={(event) => choose(event.target.value)}
    />
  );
}

function EnrolForm({ onDone }: { onDone: () => void }) {
  const [name, setName] = useInputState("");
  const [sweepWidthM, setSweepWidthM] = useState<number>();
  const body = { name, sweep_width_m: sweepWidthM };
  const enrol = useChange(
    (path) => send(api.POST("/api/v1/incidents/{incident_id}/stations", { params: { path }, body })),
    inForm,
  );
  if (enrol.data) {
    return (
      <Stack gap="sm">
        <Text size="sm">
          Give this token to the ground station, where <code>spana link</code> asks for it. It works for this incident
          only, and is not shown again.
        </Text>
        <Secret label="Token" value={enrol.data.token} />
        <Button onClick={onDone}>Done</Button>
      </Stack>
    );
  }
  return (
    <Form onSubmit={enrol.mutate} error={enrol.error}>
      <TextInput
        label="Name"
        description="The drone's call sign, as it should show on the map."
        required
        data-autofocus
        value={name}
        onChange={setName}
      />
      <NumberField
        label="Camera's sweep width (m)"
        description="With one, the drone's track counts as a search by eye. Leave it empty if it has no camera."
        min={1}
        value={sweepWidthM}
        onChange={setSweepWidthM}
      />
      <Button type="submit" loading={enrol.isPending}>
        Make a token
      </Button>
    </Form>
  );
}
