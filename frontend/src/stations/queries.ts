import { api, type Schemas, send } from "@/api/client";
import { useChange, useTopic } from "@/incident/context";

export type Station = Schemas["StationRead"];

export const useStations = () =>
  useTopic("stations", "list", (path) =>
    send(api.GET("/api/v1/incidents/{incident_id}/stations", { params: { path } })),
  );

export const useAssign = () =>
  useChange((path, { stationId, ...body }: { stationId: string } & Schemas["RouteChoice"]) =>
    send(
      api.PUT("/api/v1/incidents/{incident_id}/stations/{station_id}/assignment", {
        params: { path: { ...path, station_id: stationId } },
        body,
      }),
    ),
  );
