import { LineChart } from "@mantine/charts";
import { Text } from "@mantine/core";
import type { Schemas } from "@/api/client";
import { useIncident } from "@/incident/context";
import { seriesColour, usePalette } from "@/map/palette";
import { timeOfDay } from "@/ui/format";
import { useSituation } from "./store";

/** Packets are drawn as dots, with no line, because nothing was heard between them. */
export default function SignalChart({ signals }: { signals: Schemas["Signal"][] }) {
  const zone = useIncident().time_zone;
  const drones = useSituation("drones");
  const palette = usePalette();
  const data = signals
    .flatMap(({ flight_id, time_s, rss_dbm }) =>
      time_s.map((time, index) => ({ time, [`flight${flight_id}`]: rss_dbm[index] })),
    )
    .sort((a, b) => a.time - b.time);
  const [first, last] = [data[0]?.time ?? 0, data.at(-1)?.time ?? 0];
  const clock = (timeS: unknown) => timeOfDay(1000 * Number(timeS), zone);
  return (
    <figure style={{ margin: 0 }}>
      <Text component="figcaption" size="sm" fw={550} mb={4}>
        Signal strength (dBm)
      </Text>
      <LineChart
        h={130}
        data={data}
        dataKey="time"
        series={signals.map(({ flight_id }, index) => ({
          name: `flight${flight_id}`,
          label: drones?.find((drone) => drone.flight_id === flight_id)?.name ?? "Recorded log",
          color: seriesColour(palette, index),
        }))}
        strokeWidth={0}
        dotProps={{ r: 1.8, strokeWidth: 0 }}
        withLegend={signals.length > 1}
        valueFormatter={(dbm) => `${Math.round(dbm)} dBm`}
        xAxisProps={{
          type: "number",
          domain: ["dataMin", "dataMax"],
          ticks: [...new Set([first, (first + last) / 2, last])],
          tickFormatter: clock,
        }}
        yAxisProps={{ width: 48, domain: ["auto", "auto"], tickCount: 4, tickFormatter: String }}
        lineChartProps={{ margin: { top: 8, right: 4 } }}
        tooltipProps={{ labelFormatter: clock }}
      />
    </figure>
  );
}
