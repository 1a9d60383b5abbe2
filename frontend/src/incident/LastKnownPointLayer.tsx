import { keepPreviousData } from "@tanstack/react-query";
import { api, send } from "@/api/client";
import { usePalette } from "@/map/palette";
import { PlaceMarker } from "@/map/PlaceMarker";
import { useReplayed } from "@/replay/store";
import { useIncident, useTopic } from "./context";

export function LastKnownPointLayer() {
  const asOf = useReplayed()?.revision;
  const present = useIncident();
  const past = useTopic(
    "log",
    `incident ${asOf}`,
    (path) => send(api.GET("/api/v1/incidents/{incident_id}", { params: { path, query: { as_of: asOf } } })),
    { enabled: asOf !== undefined, placeholderData: keepPreviousData },
  ).data;
  const lastKnown = (asOf === undefined ? present : (past ?? present)).last_known_point;
  const { ink } = usePalette();
  return (
    lastKnown && (
      <PlaceMarker at={lastKnown} symbol="ring" colour={ink} legend="Last known point (LKP)">
        LKP
      </PlaceMarker>
    )
  );
}
