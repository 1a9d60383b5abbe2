import { useTab } from "@/app/tab";
import { useLive } from "@/live/store";
import { HeatLayer } from "@/map/HeatLayer";
import { useOverlay } from "@/mapdata/store";
import { density } from "@/ui/format";
import { useShown } from "./shown";

/** The legend takes the largest of these that keeps its percentages below 100. */
const UNITS = [
  { name: "km²", km2: 1 },
  { name: "hectare", km2: 0.01 },
];
const SMALLEST_UNIT = { name: "100 m²", km2: 0.0001 };

export function ProbabilityLayer() {
  const heatmap = useShown("heatmap");
  const change = useLive(({ situation }) => (situation.heatmap === heatmap ? situation.heatmap_change : null));
  const shown = useOverlay("heat");
  const [tab] = useTab();
  if (!heatmap || !shown) return null;
  const unit = UNITS.find(({ km2 }) => heatmap.high_per_km2 * km2 < 1) ?? SMALLEST_UNIT;
  return (
    <HeatLayer
      id="probability"
      faint={tab === "sectors"}
      title={`Probability per ${unit.name}`}
      pngBase64={heatmap.png}
      changeBase64={change}
      corners={heatmap.corners}
      low={density(heatmap.low_per_km2 * unit.km2)}
      high={`${density(heatmap.high_per_km2 * unit.km2)} or more`}
    />
  );
}
