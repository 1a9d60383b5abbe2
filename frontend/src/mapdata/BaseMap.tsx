import { Text } from "@mantine/core";
import { useEffect, useState } from "react";
import { useConfig } from "@/api/install";
import { useIncident } from "@/incident/context";
import { Graticule } from "@/map/base/Graticule";
import { HeightLines } from "@/map/base/HeightLines";
import { IncidentMapData } from "@/map/base/IncidentMapData";
import { OnlineTiles, OSM_CREDIT, TileFile } from "@/map/base/tiles";
import { useMap } from "@/map/context";
import { cornersOf } from "@/map/geometry";
import classes from "@/map/map.module.css";
import { zoomTo } from "@/map/store";
import { useBase, useOverlay } from "./store";

/** `failing`: the latest online tile failed. `trusted`: some have loaded and none has ever failed. */
function useOnlineTileHealth() {
  const map = useMap();
  const [latest, setLatest] = useState<"loaded" | "failed">();
  const [everFailed, setEverFailed] = useState(false);
  useEffect(() => {
    const subscriptions = [
      map.on("error", (event) => {
        if (!("sourceId" in event && event.sourceId === "online-tiles")) return console.error(event.error);
        setLatest("failed");
        setEverFailed(true);
      }),
      map.on("sourcedata", (event) => {
        if (event.sourceId === "online-tiles" && event.tile) setLatest("loaded");
      }),
    ];
    return () => subscriptions.forEach((subscription) => subscription.unsubscribe());
  }, [map]);
  return { failing: latest === "failed", trusted: latest === "loaded" && !everFailed };
}

/** The chosen base map. Where tiles fail or end, the incident's own data and the graticule show through. */
export function BaseMap() {
  const incident = useIncident();
  const config = useConfig();
  const { base, tileUrl, streets, tiles } = useBase();
  const health = useOnlineTileHealth();
  const showsRelief = useOverlay("relief");
  const elevations = incident.map_files.filter((file) => showsRelief && file.role === "elevation");
  const needsBacking = base === "online" && !health.trusted;
  const address = `${location.origin}/api/v1/incidents/${incident.id}`;

  const onlyGuide = incident.last_known_point ? undefined : (streets ?? tiles)?.bounds;
  useEffect(() => {
    if (onlyGuide) zoomTo(cornersOf(onlyGuide));
  }, [onlyGuide]);

  const notice =
    base === "online" && health.failing
      ? "Online tiles are not loading."
      : config && !base && "Offline, with no streets to show. Add map data under Incident.";
  return (
    <>
      <Graticule />
      {streets && (base !== "online" || needsBacking) && (
        <IncidentMapData
          data={`${address}/basemap?file=${streets.file_id}`}
          attribution={streets.fictional ? "A generated, fictional place" : OSM_CREDIT}
        />
      )}
      {tiles && (base === "tiles" || (needsBacking && !streets)) && (
        <TileFile url={`${address}/tiles.pmtiles?file=${tiles.file_id}`} />
      )}
      {tileUrl && base === "online" && <OnlineTiles url={tileUrl} />}
      {elevations.map(({ file_id: id }) => (
        <HeightLines key={id} id={id} data={`${address}/basemap?role=elevation&file=${id}`} />
      ))}
      {notice && (
        <Text className={classes.notice} size="xs" role="status">
          {notice}
        </Text>
      )}
    </>
  );
}
