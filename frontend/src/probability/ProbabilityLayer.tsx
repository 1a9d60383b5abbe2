import { useTab } from "@/app/tab";
import { useSituation } from "@/live/store";
import { HeatLayer } from "@/map/HeatLayer";
import { useMapChoices } from "@/mapdata/store";
import { density } from "@/ui/format";

export function ProbabilityLayer() {
  const heatmap = useSituation("heatmap");
  const shown = useMapChoices((state) => state.showHeat);
  const [tab] = useTab();
  if (!heatmap || !shown) return null;
  return (
    <HeatLayer
      id="probability"
      faint={tab === "sectors"}
      title="Probability per km²"
      pngBase64={heatmap.png}
      corners={heatmap.corners}
      low={density(heatmap.low_per_km2)}
      high={`${density(heatmap.high_per_km2)} or more`}
    />
  );
}
