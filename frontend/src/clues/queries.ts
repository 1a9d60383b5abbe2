import { keepPreviousData } from "@tanstack/react-query";
import { api, type Schemas, send } from "@/api/client";
import { useTopic } from "@/incident/context";

export type Clue = Schemas["ClueRead"];

/** Oldest first, retracted ones too. `asOf` is a revision of the log. */
export const useClues = (asOf?: number) =>
  useTopic(
    "log",
    `clues ${asOf}`,
    (path) => send(api.GET("/api/v1/incidents/{incident_id}/clues", { params: { path, query: { as_of: asOf } } })),
    { placeholderData: keepPreviousData },
  );

export const clueTitle = ({ type, number }: Clue) => `${type === "clue" ? "Clue" : "Sighting"} ${number}`;
