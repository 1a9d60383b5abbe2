import { useMemo } from "react";
import { useTab } from "@/app/tab";
import { feature } from "@/map/geometry";
import { type Style, useFeatures } from "@/map/layers";
import { LegendEntry } from "@/map/Legend";
import { usePalette } from "@/map/palette";
import { PlaceMarker } from "@/map/PlaceMarker";
import { duration } from "@/ui/format";
import { type Drone, useAge } from "./age";
import { useSituation } from "./store";

const styleIn =
  (colour: "accent" | "stale"): Style =>
  (palette) => ({
    halo: {
      slot: "tracks",
      type: "line",
      layout: { "line-join": "round" },
      paint: { "line-color": palette.halo, "line-width": 4.5, "line-opacity": 0.6 },
    },
    line: {
      slot: "tracks",
      type: "line",
      layout: { "line-join": "round" },
      paint: { "line-color": palette[colour], "line-width": 2.5 },
    },
  });

const STYLES = { accent: styleIn("accent"), stale: styleIn("stale") };

const asFeatures = (lines: number[][][] = []) =>
  lines.filter((line) => line.length > 1).map((coordinates) => feature({ type: "LineString", coordinates }));

export function DronesLayer() {
  const drones = useSituation("drones");
  const tracks = useSituation("tracks");
  const palette = usePalette();
  const [tab] = useTab();
  // Beside a plan, a blue track would pass for its first route.
  const colour = tab === "plan" ? "stale" : "accent";
  const style = STYLES[colour];
  // The tails change with every report and the long tracks seldom, so they are separate sources.
  useFeatures(
    "tracks",
    useMemo(() => asFeatures(tracks?.flatMap((track) => track.lines)), [tracks]),
    style,
  );
  useFeatures(
    "tails",
    useMemo(() => asFeatures(drones?.map((drone) => drone.tail)), [drones]),
    style,
  );
  if (!drones?.length) return null;
  const anyTeam = drones.some((drone) => drone.task_id !== null);
  return (
    <>
      <LegendEntry symbol="line" colour={palette[colour]} label={anyTeam ? "Track so far" : "Track flown"} />
      <LegendEntry
        symbol="drone"
        colour={palette.accent}
        label={`${anyTeam ? "Team or drone" : "Drone"} (hollow if old)`}
      />
      {drones.map((drone) => (
        <DroneMarker key={drone.flight_id} drone={drone} />
      ))}
    </>
  );
}

function DroneMarker({ drone }: { drone: Drone }) {
  const { ageS, isOld } = useAge(drone);
  const { accent, stale } = usePalette();
  return (
    <PlaceMarker at={drone.place} symbol={isOld ? "oldDrone" : "drone"} colour={isOld ? stale : accent} side="top">
      {isOld ? (
        <i>
          {drone.name}, {duration(ageS)} ago
        </i>
      ) : (
        drone.name
      )}
    </PlaceMarker>
  );
}
