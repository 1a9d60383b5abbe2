import { Alert } from "@mantine/core";
import { useEffect, useState } from "react";
import { useIncident } from "@/incident/context";
import { useLive, useSituation } from "@/live/store";

const PATIENCE_MS = 8000;

/** True once the map has lagged behind the log for a while, without moving. */
function useMapIsBehind(): boolean {
  const mapRevision = useSituation("revision") ?? 0;
  const behind = mapRevision < useIncident().revision;
  const [stuckAt, setStuckAt] = useState<number>();
  useEffect(() => {
    const timer = setTimeout(() => setStuckAt(behind ? mapRevision : undefined), PATIENCE_MS);
    return () => clearTimeout(timer);
  }, [behind, mapRevision]);
  return behind && stuckAt === mapRevision;
}

/** Says so whenever what is on the screen may be out of date. */
export function Warnings() {
  const lost = useLive((state) => state.connection === "lost");
  const error = useSituation("error");
  const behind = useMapIsBehind();
  const warning =
    (lost && "The live connection is lost, so what you see may be out of date. It catches up by itself.") ||
    (error && `The map could not be updated. ${error}`) ||
    (behind && "The map and its percentages do not include the latest entries yet.");
  return (
    warning && (
      <Alert color={lost || error ? "red" : "yellow"} radius={0} py="xs" flex="none">
        {warning}
      </Alert>
    )
  );
}
