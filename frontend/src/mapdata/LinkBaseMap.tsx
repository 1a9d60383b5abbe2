import { useQuery } from "@tanstack/react-query";
import type { FeatureCollection } from "geojson";
import { api, send, withToken } from "@/api/client";
import { useConfig } from "@/api/install";
import { Graticule } from "@/map/base/Graticule";
import { HeightLines } from "@/map/base/HeightLines";
import { IncidentMapData } from "@/map/base/IncidentMapData";
import { OnlineTiles, OSM_CREDIT } from "@/map/base/tiles";

type Link = "sheet" | "task";

const useDrawn = (link: Link, token: string, role: "streets" | "elevation") =>
  useQuery({
    queryKey: ["basemap", token, role],
    queryFn: () =>
      send(
        api.GET(`/api/v1/${link}/basemap`, { ...withToken(token), params: { query: { role } } }),
      ) as Promise<FeatureCollection>,
    staleTime: Infinity,
  });

/** The base map of a page that a link opens: the incident's own data if it has any, or else online tiles. */
export function LinkBaseMap({ link, token, fictional }: { link: Link; token: string; fictional: boolean }) {
  const tileUrl = useConfig()?.tile_url;
  const { data, isPending } = useDrawn(link, token, "streets");
  const heights = useDrawn(link, token, "elevation").data;
  return (
    <>
      <Graticule />
      {data?.features.length ? (
        <IncidentMapData data={data} attribution={fictional ? "A generated, fictional place" : OSM_CREDIT} />
      ) : (
        !isPending && tileUrl && <OnlineTiles url={tileUrl} />
      )}
      {heights && <HeightLines id="newest" data={heights} />}
    </>
  );
}
