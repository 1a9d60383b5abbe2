import { usePalette } from "@/map/palette";
import { PlaceMarker } from "@/map/PlaceMarker";
import { useProgress } from "./queries";

export function FindLayer() {
  const place = useProgress().data?.closure?.place;
  const { phone } = usePalette();
  return (
    place && (
      <PlaceMarker at={place} symbol="ring" colour={phone} legend="Where the person was found" side="right">
        Found
      </PlaceMarker>
    )
  );
}
