import type { Position } from "geojson";
import { useEffect, useMemo, useRef } from "react";
import { useTab } from "@/app/tab";
import { feature } from "@/map/geometry";
import { BOLD_FONT, numberedDiscs, type Style, useFeatures } from "@/map/layers";
import { LegendEntry } from "@/map/Legend";
import { seriesColour, usePalette } from "@/map/palette";
import { PlaceMarker } from "@/map/PlaceMarker";
import { position } from "@/ui/format";
import { type Plan, type Route, usePickedRoute, useShownPlan, zoomToRoutes } from "./queries";

const style: Style = ({ halo }) => ({
  halo: {
    slot: "routes",
    type: "line",
    filter: ["!", ["get", "faint"]],
    layout: { "line-join": "round" },
    paint: { "line-color": halo, "line-width": 5, "line-opacity": 0.7 },
  },
  line: {
    slot: "routes",
    type: "line",
    filter: ["!", ["get", "faint"]],
    layout: { "line-join": "round" },
    paint: { "line-color": ["get", "colour"], "line-width": 2.5 },
  },
  faint: {
    slot: "routes",
    type: "line",
    filter: ["get", "faint"],
    paint: { "line-color": ["get", "colour"], "line-width": 1.4, "line-dasharray": [3, 2], "line-opacity": 0.75 },
  },
  arrows: {
    slot: "routes",
    type: "symbol",
    filter: ["!", ["get", "faint"]],
    layout: {
      "symbol-placement": "line",
      "symbol-spacing": 110,
      "text-field": ">",
      "text-font": BOLD_FONT,
      "text-size": 18,
      "text-keep-upright": false,
      "text-offset": [0, -0.06],
      "text-ignore-placement": true,
    },
    paint: { "text-color": ["get", "colour"], "text-halo-color": ["get", "colour"], "text-halo-width": 0.4 },
  },
});

const unreachableStyle: Style = ({ danger }) => ({
  line: { slot: "areas", type: "line", paint: { "line-color": danger, "line-width": 2, "line-dasharray": [1, 1] } },
});

const isLater = (route: Route) => route.start_s > 0;

/** Routes share their start, so each carries its number where it is farthest from there. */
function farthestPoint({ line }: Route): Position {
  const [lon0 = 0, lat0 = 0] = line.coordinates[0] ?? [];
  const reach = ([lon = 0, lat = 0]: Position) =>
    Math.hypot((lon - lon0) * Math.cos((lat0 * Math.PI) / 180), lat - lat0);
  return line.coordinates.reduce((farthest, place) => (reach(place) > reach(farthest) ? place : farthest));
}

/** The launch points and starts that were typed or picked. The last known point has its own marker. */
function Starts({ plan }: { plan: Plan }) {
  const { ink } = usePalette();
  const asked =
    plan.air_request?.drones.map((drone) => drone.launch) ?? plan.street_request?.searchers.map((team) => team.start);
  const places = new Map(asked?.filter((place) => place !== null).map((place) => [position(place), place]));
  return [...places].map(([key, place]) => (
    <PlaceMarker key={key} at={place} symbol="dot" colour={ink}>
      {plan.kind === "air" ? "Launch" : "Start"}
    </PlaceMarker>
  ));
}

/** Brings a plan into view when it arrives, is finished or is chosen, and leaves the map alone while it improves. */
function useZoomToPlan(plan: Plan | undefined, watching: boolean) {
  const seen = useRef<Plan>(undefined);
  useEffect(() => {
    if (!plan || (plan.id === seen.current?.id && plan.final === seen.current.final)) return;
    seen.current = plan;
    if (watching) zoomToRoutes(plan.routes);
  }, [plan, watching]);
}

/** The shown plan: bold while planning, faint under the live tracks, and out of the way elsewhere. */
export function RoutesLayer() {
  const [tab] = useTab();
  const shown = useShownPlan();
  const picked = usePickedRoute();
  const planning = tab === "plan";
  const plan = planning || tab === "live" ? shown : undefined;
  const palette = usePalette();
  const { lines, numbers, unreachable } = useMemo(() => {
    const routes = plan?.routes ?? [];
    const look = (route: Route) => ({
      colour: seriesColour(palette, route.number - 1),
      number: route.number,
      faint: !planning || (picked ? route !== picked : isLater(route)),
    });
    return {
      lines: routes.map((route) => feature(route.line, look(route))),
      numbers: routes
        .filter((route) => planning && routes.length > 1 && (!picked || route === picked))
        .map((route) => feature({ type: "Point", coordinates: farthestPoint(route) }, look(route))),
      unreachable:
        planning && plan?.unreachable.length
          ? [feature({ type: "MultiLineString", coordinates: plan.unreachable })]
          : [],
    };
  }, [plan, picked, planning, palette]);
  useFeatures("routes", lines, style);
  useFeatures("route-numbers", numbers, numberedDiscs);
  useFeatures("unreachable", unreachable, unreachableStyle);
  useZoomToPlan(shown, planning);
  return (
    plan && (
      <>
        <LegendEntry
          symbol={planning ? "line" : "dashes"}
          colour={seriesColour(palette, 0)}
          label={`Plan ${plan.number}`}
        />
        {planning && !picked && plan.routes.some(isLater) && (
          <LegendEntry symbol="dashes" colour={palette.stale} label="Later sorties" />
        )}
        <Starts plan={plan} />
        {unreachable.length > 0 && <LegendEntry symbol="dots" colour={palette.danger} label="Cannot be reached" />}
      </>
    )
  );
}
