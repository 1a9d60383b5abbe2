import { useEffect, useMemo } from "react";
import type { Schemas } from "@/api/client";
import { useMap } from "@/map/context";
import { feature, point } from "@/map/geometry";
import { BOLD_FONT, FONT, haloed, type Style, useFeatures } from "@/map/layers";
import { useTool } from "@/map/tools/store";
import { selectSector, useSelectedSector } from "./store";

const outlineStyle: Style = (palette) => ({
  // Unseen, but it catches clicks.
  ground: { slot: "areas", type: "fill", paint: { "fill-opacity": 0 } },
  halo: {
    slot: "areas",
    type: "line",
    layout: { "line-join": "round" },
    paint: { "line-color": palette.halo, "line-width": 4, "line-opacity": 0.6 },
  },
  edge: {
    slot: "areas",
    type: "line",
    layout: { "line-join": "round" },
    paint: { "line-color": palette.sector, "line-width": 1.6 },
  },
});

const selectedStyle: Style = (palette) => ({
  ground: { slot: "areas", type: "fill", paint: { "fill-color": palette.accent, "fill-opacity": 0.14 } },
  edge: {
    slot: "areas",
    type: "line",
    layout: { "line-join": "round" },
    paint: { "line-color": palette.accent, "line-width": 3.5 },
  },
});

const labelStyle: Style = (palette) => ({
  name: {
    slot: "labels",
    type: "symbol",
    layout: {
      "text-field": [
        "format",
        ["get", "name"],
        { "text-font": ["literal", BOLD_FONT] },
        "\n",
        {},
        ["get", "caption"],
        { "font-scale": 0.8 },
      ],
      "text-font": FONT,
      "text-size": 15,
    },
    paint: haloed(palette),
  },
});

interface Props {
  sectors: Schemas["SectorToRate"][];
  /** The line under a sector's name. */
  caption: (sector: Schemas["SectorToRate"]) => string;
}

/** Sectors with their names. A click picks one out. */
export function SectorOutlines({ sectors, caption }: Props) {
  const map = useMap();
  const selectedId = useSelectedSector((state) => state.id);
  const outlines = useMemo(() => sectors.map(({ id, geometry }) => feature(geometry, { id })), [sectors]);
  // A source of its own, so that a click sends the map's worker one polygon and not all of them.
  const selected = useMemo(
    () => outlines.filter(({ properties }) => properties?.id === selectedId),
    [outlines, selectedId],
  );
  const labels = useMemo(
    () => sectors.map((sector) => feature(point(sector.label_point), { name: sector.name, caption: caption(sector) })),
    [sectors, caption],
  );
  useFeatures("sectors", outlines, outlineStyle);
  useFeatures("selected-sector", selected, selectedStyle);
  useFeatures("sector-names", labels, labelStyle);

  useEffect(() => {
    // A tool ends on the release of the click that finishes it, so whose click it is must be settled at the press.
    let drawing = false;
    const notePress = () => (drawing = useTool.getState().tool !== null);
    const subscriptions = [
      map.on("mousedown", notePress),
      map.on("click", (event) => {
        if (drawing) return;
        const hit = map.queryRenderedFeatures(event.point, { layers: ["sectors/ground"] }).at(-1);
        selectSector(hit ? Number(hit.properties.id) : null);
      }),
    ];
    return () => {
      subscriptions.forEach((subscription) => subscription.unsubscribe());
      selectSector(null);
    };
  }, [map]);
  return null;
}
