import { useQuery } from "@tanstack/react-query";
import type { FeatureCollection } from "geojson";
import { api, send, withToken } from "@/api/client";
import { useConfig } from "@/api/install";
import { Graticule } from "@/map/base/Graticule";
import { IncidentMapData } from "@/map/base/IncidentMapData";
import { OnlineTiles, OSM_CREDIT } from "@/map/base/tiles";

/** The base map of a page that a link opens: the incident's own data if it has any, or else online tiles. */
export function LinkBaseMap({ link, token, fictional }: { link: "sheet" | "task"; token: string; fictional: boolean }) {
  const tileUrl = useConfig()?.tile_url;
  const { data, isPending } = useQuery({
    queryKey: ["basemap", token],
    queryFn: () => send(api.GET(`/api/v1/${link}/basemap`, withToken(token))) as Promise<FeatureCollection>,
    staleTime: Infinity,
  });
  return (
    <>
      <Graticule />
      {data?.features.length ? (
        <IncidentMapData data={data} attribution={fictional ? "A generated, fictional place" : OSM_CREDIT} />
      ) : (
        !isPending && tileUrl && <OnlineTiles url={tileUrl} />
      )}
    </>
  );
}
