import { useMemo } from "react";
import { circle, feature } from "@/map/geometry";
import { type Style, useFeatures } from "@/map/layers";
import { LegendEntry } from "@/map/Legend";
import { type Palette, seriesColour, usePalette } from "@/map/palette";
import { PlaceMarker } from "@/map/PlaceMarker";
import { useReplayed } from "@/replay/store";
import { clueTitle, useClues } from "./queries";

const colourOf = (palette: Palette) => seriesColour(palette, 4);

const style: Style = (palette) => ({
  halo: { slot: "routes", type: "line", paint: { "line-color": palette.halo, "line-width": 4, "line-opacity": 0.7 } },
  edge: { slot: "routes", type: "line", paint: { "line-color": colourOf(palette), "line-width": 2 } },
});

/** The clues that stand, each in its circle of uncertainty. */
export function CluesLayer() {
  const all = useClues(useReplayed()?.revision).data;
  const colour = colourOf(usePalette());
  const clues = useMemo(() => all?.filter((clue) => !clue.retracted) ?? [], [all]);
  const circles = useMemo(() => clues.map((clue) => feature(circle(clue, clue.uncertainty_m))), [clues]);
  useFeatures("clues", circles, style);
  return (
    <>
      {clues.length > 0 && <LegendEntry symbol="dot" colour={colour} label="Clue or sighting" />}
      {clues.map((clue) => (
        <PlaceMarker key={clue.id} at={clue} symbol="dot" colour={colour} side="top">
          {clueTitle(clue)}
        </PlaceMarker>
      ))}
    </>
  );
}
