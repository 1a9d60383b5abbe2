import { useCallback } from "react";
import { LegendEntry } from "@/map/Legend";
import { usePalette } from "@/map/palette";
import { useShown } from "@/probability/shown";
import { useReplayed } from "@/replay/store";
import { area, percent } from "@/ui/format";
import { useSectors } from "./queries";
import { SectorOutlines } from "./SectorOutlines";

export function SectorsLayer() {
  const sectors = useSectors(useReplayed()?.revision).data?.sectors;
  const odds = useShown("odds");
  const palette = usePalette();
  const caption = useCallback(
    ({ id, area_m2 }: { id: number; area_m2: number }) => {
      const poa = odds?.rated ? odds.sectors.find((sector) => sector.sector_id === id)?.poa : undefined;
      return poa === undefined ? area(area_m2) : `POA ${percent(poa)}\n${area(area_m2)}`;
    },
    [odds],
  );
  if (!sectors?.length) return null;
  return (
    <>
      <SectorOutlines sectors={sectors} caption={caption} />
      <LegendEntry symbol="outline" colour={palette.sector} label="Sector" />
    </>
  );
}
