import { useMemo } from "react";
import { useTab } from "@/app/tab";
import { feature } from "@/map/geometry";
import { BOLD_FONT, type Style, useFeatures } from "@/map/layers";
import { LegendEntry } from "@/map/Legend";
import { seriesColour, usePalette } from "@/map/palette";
import { useShownPlan } from "./queries";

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

/** The shown plan: bold while planning, faint under the live tracks, and out of the way elsewhere. */
export function RoutesLayer() {
  const [tab] = useTab();
  const shown = useShownPlan();
  const plan = tab === "plan" || tab === "live" ? shown : undefined;
  const faint = tab === "live";
  const palette = usePalette();
  const routes = useMemo(
    () =>
      plan?.routes.map((route, index) => feature(route.line, { colour: seriesColour(palette, index), faint })) ?? [],
    [plan, palette, faint],
  );
  useFeatures("routes", routes, style);
  return (
    plan && (
      <LegendEntry symbol={faint ? "dashes" : "line"} colour={seriesColour(palette, 0)} label={`Plan ${plan.number}`} />
    )
  );
}
