import { useMemo } from "react";
import { useIncident } from "@/incident/context";
import { useSituation } from "@/live/store";
import { circle, feature, point } from "@/map/geometry";
import { BOLD_FONT, haloed, type Layer, numberedDiscs, type Style, useFeatures } from "@/map/layers";
import { LegendEntry } from "@/map/Legend";
import { type Palette, usePalette } from "@/map/palette";
import { useOverlay } from "@/mapdata/store";
import { useShown } from "@/probability/shown";
import { distance, percent } from "@/ui/format";

const labelAlong = (palette: Palette, colour: string): Layer => ({
  slot: "labels",
  type: "symbol",
  layout: {
    "symbol-placement": "line",
    "symbol-spacing": 600,
    "text-field": ["get", "label"],
    "text-font": BOLD_FONT,
    "text-size": 12,
  },
  paint: haloed(palette, colour),
});

const ringStyle: Style = (palette) => ({
  line: {
    slot: "areas",
    type: "line",
    paint: { "line-color": palette.ink, "line-width": 1.2, "line-dasharray": [5, 4] },
  },
  label: labelAlong(palette, palette.ink),
});

const contourStyle: Style = (palette) => ({
  line: {
    slot: "areas",
    type: "line",
    layout: { "line-join": "round" },
    paint: {
      "line-color": palette.contour,
      "line-width": ["interpolate", ["linear"], ["get", "share"], 0.25, 2, 0.75, 0.6],
    },
  },
  label: labelAlong(palette, palette.contour),
});

export function RingsLayer() {
  const centre = useIncident().last_known_point;
  const rings = useSituation("prediction")?.rings;
  const shown = useOverlay("rings");
  const { ink } = usePalette();
  const circles = useMemo(
    () =>
      shown && centre && rings
        ? rings.map(({ share, radius_m }) =>
            feature(circle(centre, radius_m), { label: `${percent(share, 0)} within ${distance(radius_m)}` }),
          )
        : [],
    [shown, centre, rings],
  );
  useFeatures("rings", circles, ringStyle);
  return circles.length > 0 && <LegendEntry symbol="dashes" colour={ink} label="Distance ring" />;
}

export function ContoursLayer() {
  const contours = useShown("contours");
  const shown = useOverlay("contours");
  const { contour } = usePalette();
  const lines = useMemo(
    () =>
      (shown && contours?.map(({ share, geometry }) => feature(geometry, { share, label: percent(share, 0) }))) || [],
    [shown, contours],
  );
  useFeatures("contours", lines, contourStyle);
  return lines.length > 0 && <LegendEntry symbol="outline" colour={contour} label="Likeliest 25, 50, 75%" />;
}

export function HazardsLayer() {
  const hazards = useSituation("prediction")?.hazards;
  const shown = useOverlay("hazards");
  const { accent: colour } = usePalette();
  const places = useMemo(
    () => (shown && hazards?.map(({ place }, index) => feature(point(place), { colour, number: index + 1 }))) || [],
    [shown, hazards, colour],
  );
  useFeatures("hazards", places, numberedDiscs);
  return places.length > 0 && <LegendEntry symbol="dot" colour={colour} label="Water or railway" />;
}
