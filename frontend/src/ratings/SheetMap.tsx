import { useQuery } from "@tanstack/react-query";
import type { FeatureCollection } from "geojson";
import { api, type Schemas, send } from "@/api/client";
import { useConfig } from "@/api/install";
import { Graticule } from "@/map/base/Graticule";
import { IncidentMapData } from "@/map/base/IncidentMapData";
import { OnlineTiles, OSM_CREDIT } from "@/map/base/tiles";
import { boundsOf } from "@/map/geometry";
import { MapView } from "@/map/MapView";
import { usePalette } from "@/map/palette";
import { PlaceMarker } from "@/map/PlaceMarker";
import { SectorOutlines } from "@/sectors/SectorOutlines";

const noCaption = () => "";

/** The sectors to rate. It shows no probabilities, so that each assessor judges for themselves. */
export default function SheetMap({ sheet, token }: { sheet: Schemas["SheetRead"]; token: string }) {
  const tileUrl = useConfig()?.tile_url;
  const { ink } = usePalette();
  const { data, isPending } = useQuery({
    queryKey: ["sheet-basemap", token],
    queryFn: () =>
      send(
        api.GET("/api/v1/sheet/basemap", { headers: { Authorization: `Bearer ${token}` } }),
      ) as Promise<FeatureCollection>,
    staleTime: Infinity,
  });
  return (
    <MapView initialBounds={boundsOf(sheet.sectors.map((sector) => sector.geometry))}>
      <Graticule />
      {data?.features.length ? (
        <IncidentMapData data={data} attribution={OSM_CREDIT} />
      ) : (
        !isPending && tileUrl && <OnlineTiles url={tileUrl} />
      )}
      <SectorOutlines sectors={sheet.sectors} caption={noCaption} />
      {sheet.last_known_point && (
        <PlaceMarker at={sheet.last_known_point} symbol="ring" colour={ink}>
          Last known
        </PlaceMarker>
      )}
    </MapView>
  );
}
