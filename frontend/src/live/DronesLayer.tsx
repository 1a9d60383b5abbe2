import { useMemo } from "react";
import { feature } from "@/map/geometry";
import { type Style, useFeatures } from "@/map/layers";
import { LegendEntry } from "@/map/Legend";
import { usePalette } from "@/map/palette";
import { PlaceMarker } from "@/map/PlaceMarker";
import { duration } from "@/ui/format";
import { type Drone, useAge } from "./age";
import { useSituation } from "./store";

const style: Style = ({ accent, halo }) => ({
  halo: {
    slot: "tracks",
    type: "line",
    layout: { "line-join": "round" },
    paint: { "line-color": halo, "line-width": 4.5, "line-opacity": 0.6 },
  },
  line: {
    slot: "tracks",
    type: "line",
    layout: { "line-join": "round" },
    paint: { "line-color": accent, "line-width": 2.5 },
  },
});

const asFeatures = (lines: number[][][] = []) =>
  lines.filter((line) => line.length > 1).map((coordinates) => feature({ type: "LineString", coordinates }));

export function DronesLayer() {
  const drones = useSituation("drones");
  const tracks = useSituation("tracks");
  const { accent } = usePalette();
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
  return (
    <>
      <LegendEntry symbol="line" colour={accent} label="Track flown" />
      <LegendEntry symbol="drone" colour={accent} label="Drone (hollow if old)" />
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
