import { LineChart } from "@mantine/charts";
import { Group, Text } from "@mantine/core";
import { Swatch } from "@/map/Legend";
import { duration, percent } from "@/ui/format";
import { Term } from "@/ui/Term";

export interface Curve {
  name: string;
  colour: string;
  timeS: number[];
  pos: number[];
  /** Bounds are dashed, since no route need reach them. */
  isBound?: boolean;
}

const SAMPLES = 120;
const TICK_STEPS_MIN = [1, 2, 5, 10, 15, 30, 60, 120, 240, 480];

/** POS at a time, by linear interpolation; undefined once the curve has ended. */
function posAt({ timeS, pos }: Curve, time: number): number | undefined {
  const after = timeS.findIndex((sample) => sample >= time);
  if (after <= 0) return pos[after];
  const [t0 = 0, t1 = 0] = timeS.slice(after - 1);
  const [p0 = 0, p1 = 0] = pos.slice(after - 1);
  return p0 + ((p1 - p0) * (time - t0)) / (t1 - t0);
}

/** POS against time for any number of plans and bounds, on one pair of axes. */
export default function PosChart({ curves }: { curves: Curve[] }) {
  const ends = curves.filter((curve) => !curve.isBound).map((curve) => curve.timeS.at(-1) ?? 0);
  const endS = Math.max(1, ...ends);
  const times = [...Array.from({ length: SAMPLES }, (_, i) => (endS * i) / SAMPLES), ...ends].sort((a, b) => a - b);
  const data = times.map((time) => ({
    time,
    ...Object.fromEntries(curves.map((curve, index) => [`curve${index}`, posAt(curve, time)])),
  }));
  const stepS = 60 * (TICK_STEPS_MIN.find((step) => endS / (60 * step) < 5.5) ?? 1440);
  const ticks = Array.from({ length: Math.floor(endS / stepS) + 1 }, (_, i) => i * stepS);

  return (
    <figure aria-label="POS against time" style={{ margin: 0 }}>
      <LineChart
        h={160}
        data={data}
        dataKey="time"
        series={curves.map((curve, index) => ({
          name: `curve${index}`,
          label: curve.name,
          color: curve.colour,
          strokeDasharray: curve.isBound ? "5 4" : undefined,
        }))}
        curveType="linear"
        withDots={false}
        valueFormatter={(share) => percent(share)}
        xAxisProps={{ type: "number", domain: [0, endS], ticks, tickFormatter: (time: number) => `${time / 60} min` }}
        yAxisProps={{ width: 56, tickFormatter: (share: number) => `${Number((100 * share).toFixed(1))}%` }}
        tooltipProps={{ labelFormatter: (time) => `After ${duration(Number(time))}` }}
        lineChartProps={{ margin: { top: 8, right: 20 } }}
      />
      <Group component="figcaption" gap="sm" justify="center" mt={4}>
        {curves.map((curve) => (
          <Group key={curve.name} gap={4}>
            <Swatch symbol={curve.isBound ? "dashes" : "line"} colour={curve.colour} />
            <Text size="xs">{curve.isBound ? <Term name="Upper bound" /> : curve.name}</Text>
          </Group>
        ))}
      </Group>
    </figure>
  );
}
