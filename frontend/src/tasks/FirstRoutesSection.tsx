import { Button, NativeSelect } from "@mantine/core";
import { useSetState } from "@mantine/hooks";
import { useMemo } from "react";
import { useChange } from "@/incident/context";
import { feature } from "@/map/geometry";
import { type Plan, type Route, usePlans } from "@/plan/queries";
import type { Profile } from "@/plan/request/drafts";
import { useSketch } from "@/sketch/store";
import { count, distance, duration, percent } from "@/ui/format";
import { Row, Rows } from "@/ui/Rows";
import { Section } from "@/ui/Section";
import { assign, type Resource, useFreeResources, useResources, useTasks } from "./queries";
import { freeName } from "./words";

const NEW = "new";
const NOBODY = "";

/** Cyclists have no type of their own. They are a foot team with a higher speed. */
const TRAVELLERS: Record<Profile, { type: Resource["type"]; newOne: string }> = {
  foot: { type: "foot", newOne: "A new team" },
  bike: { type: "foot", newOne: "A new team" },
  car: { type: "vehicle", newOne: "A new vehicle" },
  ugv: { type: "robot", newOne: "A new robot" },
};

/** It moves and sees as the plan took it to. */
const teamFor = (route: Route, type: Resource["type"], others: { name: string }[]) => ({
  name: freeName(type, others),
  type,
  searchers: 1,
  speed_m_s: route.speed_m_s,
  sweep_width_m: route.swath_m,
});

/** The newest street plan with those of its routes that nobody has been given, while it is up to date. */
export function useRoutesToGive() {
  const plan = usePlans().data?.find(({ kind, final }) => kind === "streets" && final);
  const tasks = useTasks().data;
  return useMemo(() => {
    const isGiven = (route: Route) =>
      tasks?.some((task) => task.plan_id === plan?.id && task.route_number === route.number);
    const routes = plan?.routes.filter((route) => route.length_m > 0 && !isGiven(route));
    return plan && !plan.stale && tasks && routes?.length ? { plan, routes } : undefined;
  }, [plan, tasks]);
}

export function FirstRoutesSection() {
  const toGive = useRoutesToGive();
  return toGive && <GiveRoutes key={toGive.plan.id} {...toGive} />;
}

function GiveRoutes({ plan, routes }: { plan: Plan; routes: Route[] }) {
  const resources = useResources().data ?? [];
  const free = useFreeResources().filter((resource) => resource.type !== "drone");
  const [choices, choose] = useSetState<Record<number, string>>({});
  useSketch(useMemo(() => routes.map((route) => feature(route.line, { name: route.name })), [routes]));

  const profileOf = (route: Route) => plan.street_request?.searchers[route.vehicle]?.profile ?? "foot";
  const travellerOn = (route: Route) => TRAVELLERS[profileOf(route)];
  const suits = ({ type, speed_m_s }: Resource, route: Route) =>
    type === travellerOn(route).type && (profileOf(route) !== "bike" || speed_m_s >= route.speed_m_s);

  const rows: { route: Route; to: string }[] = [];
  for (const route of routes) {
    const taken = [...Object.values(choices), ...rows.map(({ to }) => to)];
    const fitting = free.find((resource) => suits(resource, route) && !taken.includes(String(resource.id)));
    rows.push({ route, to: choices[route.number] ?? String(fitting?.id ?? NEW) });
  }
  const going = rows.filter(({ to }) => to !== NOBODY);

  const give = useChange((path) => {
    const named: { name: string }[] = [...resources];
    const tasks = going.map(({ route, to }) => {
      const task = { plan_id: plan.id, route_number: route.number };
      if (to !== NEW) return { ...task, resource_id: Number(to) };
      const team = teamFor(route, travellerOn(route).type, named);
      named.push(team);
      return { ...task, new_resource: team };
    });
    return assign(path, ...tasks);
  });
  return (
    <Section title={`Routes of plan ${plan.number}`} hint="Nobody has these yet. Each becomes a task with a turn list.">
      <Rows>
        {rows.map(({ route, to }) => (
          <Row
            key={route.number}
            title={route.name}
            detail={`${distance(route.length_m)} · ${duration(route.duration_s)} · POS ${percent(route.pos)}`}
          >
            <NativeSelect
              aria-label={`Resource for ${route.name}`}
              w={150}
              data={[
                ...free.map(({ id, name }) => ({ value: String(id), label: name })),
                { value: NEW, label: travellerOn(route).newOne },
                { value: NOBODY, label: "Nobody yet" },
              ]}
              value={to}
              onChange={(event) => choose({ [route.number]: event.target.value })}
            />
          </Row>
        ))}
      </Rows>
      <Button disabled={going.length === 0} loading={give.isPending} onClick={() => give.mutate()}>
        Assign {count(going.length, "route")}
      </Button>
    </Section>
  );
}
