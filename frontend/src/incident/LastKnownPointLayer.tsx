import { usePalette } from "@/map/palette";
import { PlaceMarker } from "@/map/PlaceMarker";
import { useIncident } from "./context";

export function LastKnownPointLayer() {
  const lastKnown = useIncident().last_known_point;
  const { ink } = usePalette();
  return (
    lastKnown && (
      <PlaceMarker at={lastKnown} symbol="ring" colour={ink} legend="Last known point (LKP)">
        LKP
      </PlaceMarker>
    )
  );
}
