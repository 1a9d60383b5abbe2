import { useMemo } from "react";
import { feature } from "@/map/geometry";
import { BOLD_FONT, haloed, type Style, useFeatures } from "@/map/layers";
import { LegendEntry } from "@/map/Legend";
import { usePalette } from "@/map/palette";
import { useZones } from "./queries";

const style: Style = (palette) => ({
  ground: { slot: "areas", type: "fill", paint: { "fill-color": palette.halo, "fill-opacity": 0.55 } },
  tint: { slot: "areas", type: "fill", paint: { "fill-color": palette.danger, "fill-opacity": 0.16 } },
  edge: { slot: "areas", type: "line", paint: { "line-color": palette.danger, "line-width": 2.5 } },
  name: {
    slot: "labels",
    type: "symbol",
    layout: { "text-field": "No fly", "text-font": BOLD_FONT, "text-size": 12 },
    paint: haloed(palette, palette.danger),
  },
});

export function ZonesLayer() {
  const zones = useZones().data;
  const { danger } = usePalette();
  const areas = useMemo(() => zones?.map((zone) => feature(zone.geometry)) ?? [], [zones]);
  useFeatures("no-fly", areas, style);
  return areas.length > 0 && <LegendEntry symbol="area" colour={danger} label="No-fly zone" />;
}
