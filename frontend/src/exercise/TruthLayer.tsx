import { usePalette } from "@/map/palette";
import { PlaceMarker } from "@/map/PlaceMarker";
import { useSimulation } from "./queries";

export function TruthLayer() {
  const reveal = useSimulation()?.reveal;
  const { danger } = usePalette();
  return (
    reveal && (
      <PlaceMarker at={reveal.truth} symbol="cross" colour={danger} side="left" legend="Hidden person">
        Hidden here
      </PlaceMarker>
    )
  );
}
