import { useMemo } from "react";
import { feature } from "@/map/geometry";
import { type Style, useFeatures } from "@/map/layers";
import { LegendEntry } from "@/map/Legend";
import { usePalette } from "@/map/palette";
import { PlaceMarker } from "@/map/PlaceMarker";
import { useSectors } from "./queries";

const style: Style = ({ danger }) => ({
  ground: { slot: "routes", type: "fill", paint: { "fill-color": danger, "fill-opacity": 0.3 } },
  edge: { slot: "routes", type: "line", paint: { "line-color": danger, "line-width": 2, "line-dasharray": [2, 1.5] } },
});

export function FaultsLayer() {
  const faults = useSectors().data?.faults;
  const { danger } = usePalette();
  const overlaps = useMemo(
    () => (faults ?? []).flatMap(({ overlap }) => (overlap ? [feature(overlap)] : [])),
    [faults],
  );
  const crossings = faults?.filter((fault) => fault.kind === "crossing") ?? [];
  useFeatures("overlaps", overlaps, style);
  return (
    <>
      {overlaps.length > 0 && <LegendEntry symbol="area" colour={danger} label="Sectors overlap" />}
      {crossings.length > 0 && <LegendEntry symbol="cross" colour={danger} label="Outline crosses itself" />}
      {crossings.map(({ place }, index) => (
        <PlaceMarker key={index} at={place} symbol="cross" colour={danger} />
      ))}
    </>
  );
}
