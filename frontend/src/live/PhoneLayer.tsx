import { useEffect, useEffectEvent, useMemo } from "react";
import { useMap } from "@/map/context";
import { cornersOf, feature } from "@/map/geometry";
import { type Style, useFeatures } from "@/map/layers";
import { LegendEntry } from "@/map/Legend";
import { usePalette } from "@/map/palette";
import { PlaceMarker } from "@/map/PlaceMarker";
import { zoomTo } from "@/map/store";
import { useTool } from "@/map/tools/store";
import { useSituation } from "./store";

const style: Style = ({ phone, halo }) => ({
  inner: {
    slot: "markers",
    type: "fill",
    filter: ["get", "inner"],
    paint: { "fill-color": phone, "fill-opacity": 0.35 },
  },
  halo: { slot: "markers", type: "line", paint: { "line-color": halo, "line-width": 4.5, "line-opacity": 0.85 } },
  edge: { slot: "markers", type: "line", paint: { "line-color": phone, "line-width": 2 } },
});

export function PhoneLayer() {
  const phones = useSituation("phones");
  const { phone: colour, ink } = usePalette();
  const regions = useMemo(
    () =>
      phones?.flatMap((fix) => [feature(fix.region95, { inner: false }), feature(fix.region50, { inner: true })]) ?? [],
    [phones],
  );
  useFeatures("phone", regions, style);

  // A phone that is heard out of view widens the view, once, unless something is being drawn.
  const map = useMap();
  const best = phones?.[0];
  const isHeard = best !== undefined;
  const reveal = useEffectEvent(() => {
    const view = map.getBounds();
    if (best && !view.contains(best.place) && !useTool.getState().tool)
      zoomTo([best.region95, ...cornersOf(view.toArray().flat())]);
  });
  useEffect(() => {
    // On a first load, the map starts to listen for zooms just after its layers are mounted.
    const timer = setTimeout(() => reveal());
    return () => clearTimeout(timer);
  }, [isHeard]);

  if (!phones?.length) return null;
  return (
    <>
      <LegendEntry symbol="area" colour={colour} label="Phone, 50% region" />
      <LegendEntry symbol="outline" colour={colour} label="Phone, 95% region" />
      {phones[0] && <PlaceMarker at={phones[0].loudest} symbol="cross" colour={ink} legend="Loudest reading" />}
      {phones.map((fix, index) => (
        <PlaceMarker key={index} at={fix.place} symbol="dot" colour={colour} side="right">
          {index === 0 ? "Phone" : `Signal ${index + 1}`}
        </PlaceMarker>
      ))}
    </>
  );
}
