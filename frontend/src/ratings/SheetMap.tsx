import type { Schemas } from "@/api/client";
import { MapView } from "@/map/MapView";
import { usePalette } from "@/map/palette";
import { PlaceMarker } from "@/map/PlaceMarker";
import { LinkBaseMap } from "@/mapdata/LinkBaseMap";
import { SectorOutlines } from "@/sectors/SectorOutlines";

const noCaption = () => "";

/** The sectors to rate. It shows no probabilities, so that each assessor judges for themselves. */
export default function SheetMap({ sheet, token }: { sheet: Schemas["SheetRead"]; token: string }) {
  const { ink } = usePalette();
  return (
    <MapView initiallyShown={sheet.sectors.map((sector) => sector.geometry)}>
      <LinkBaseMap link="sheet" token={token} fictional={sheet.fictional} />
      <SectorOutlines sectors={sheet.sectors} caption={noCaption} />
      {sheet.last_known_point && (
        <PlaceMarker at={sheet.last_known_point} symbol="ring" colour={ink}>
          Last known
        </PlaceMarker>
      )}
    </MapView>
  );
}
