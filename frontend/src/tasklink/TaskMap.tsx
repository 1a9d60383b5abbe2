import { useMemo } from "react";
import type { Schemas } from "@/api/client";
import { point } from "@/map/geometry";
import { MapButtons } from "@/map/MapButtons";
import { MapView } from "@/map/MapView";
import { usePalette } from "@/map/palette";
import { PlaceMarker } from "@/map/PlaceMarker";
import { TaskShapes } from "@/tasks/TaskShapes";
import { LinkBaseMap } from "@/mapdata/LinkBaseMap";
import { useSharing } from "./sharing";

export default function TaskMap({ page: { task, fictional }, token }: { page: Schemas["TaskPage"]; token: string }) {
  const { ink, accent } = usePalette();
  const here = useSharing((state) => state.here);
  const [lon, lat] = (task.geometry.type === "LineString" && task.geometry.coordinates[0]) || [];
  return (
    <MapView initiallyShown={[task.geometry]}>
      <LinkBaseMap link="task" token={token} fictional={fictional} />
      <TaskShapes tasks={useMemo(() => [task], [task])} selectedId={task.id} />
      <MapButtons whole={here ? [task.geometry, point(here)] : [task.geometry]} />
      {lon !== undefined && lat !== undefined && (
        <PlaceMarker at={{ lat, lon }} symbol="ring" colour={ink}>
          Start
        </PlaceMarker>
      )}
      {here && (
        <PlaceMarker at={here} symbol="dot" colour={accent} side="top">
          You
        </PlaceMarker>
      )}
    </MapView>
  );
}
