import type { Geometry } from "geojson";
import { useIncident } from "@/incident/context";
import { CursorPosition } from "@/map/CursorPosition";
import { cornersOf, point } from "@/map/geometry";
import { Legend } from "@/map/Legend";
import { MapButtons } from "@/map/MapButtons";
import { MapView } from "@/map/MapView";
import { ToolBar } from "@/map/tools/ToolBar";
import { BaseMap } from "@/mapdata/BaseMap";
import { LayersMenu } from "@/mapdata/LayersMenu";
import { ReplayNotice } from "@/replay/ReplayNotice";
import { useReplayed } from "@/replay/store";
import { useSectors } from "@/sectors/queries";
import { Boundary } from "@/ui/Boundary";
import { LAYERS, REPLAYED_LAYERS } from "./features";

export function IncidentMap() {
  const { last_known_point: lastKnown, map_files: files } = useIncident();
  const sectors = useSectors();
  const isReplay = useReplayed() !== undefined;
  if (sectors.isPending) return null;

  const search: Geometry[] = (sectors.data?.sectors ?? []).map((sector) => sector.geometry);
  if (lastKnown) search.push(point(lastKnown));
  const whole = search.length > 0 ? search : files.flatMap((file) => (file.bounds ? cornersOf(file.bounds) : []));

  return (
    <MapView initiallyShown={whole}>
      <BaseMap />
      <MapButtons whole={whole}>
        <LayersMenu />
      </MapButtons>
      <Legend>
        {LAYERS.map((Layer, index) => (
          <Boundary key={index}>{(!isReplay || REPLAYED_LAYERS.includes(Layer)) && <Layer />}</Boundary>
        ))}
      </Legend>
      <CursorPosition />
      <ReplayNotice />
      <ToolBar />
    </MapView>
  );
}
