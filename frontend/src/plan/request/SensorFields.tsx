import { NativeSelect, SimpleGrid, Text } from "@mantine/core";
import { useChoices } from "@/api/install";
import { distance } from "@/ui/format";
import { NumberField } from "@/ui/NumberField";
import { PHONE_RANGE_M, type SensorDraft } from "./drafts";
import { ScaledField } from "./fields";

export const SENSOR_NAMES = { phone: "Phone receiver", camera: "Camera", sweep: "Other sensor" };

interface Props {
  sensor: SensorDraft;
  onChange: (sensor: SensorDraft) => void;
}

export function SensorSelect({ sensor, onChange }: Props) {
  const cameras = useChoices()?.cameras ?? {};
  const [preset] =
    Object.entries(cameras).find(
      ([, camera]) =>
        camera.field_of_view_deg === sensor.field_of_view_deg && camera.sweep_share === sensor.sweep_share,
    ) ?? [];
  const value = sensor.kind === "camera" ? (preset ?? "camera") : sensor.kind;
  const options = [
    { value: "phone", label: SENSOR_NAMES.phone },
    ...Object.keys(cameras).map((name) => ({ value: name, label: `Camera: ${name.replace("-", ", over ")}` })),
    ...(value === "camera" ? [{ value, label: "Camera: your own figures" }] : []),
    { value: "sweep", label: "Other, by sweep width" },
  ];
  const choose = (name: string) =>
    onChange({ radius_m: PHONE_RANGE_M, ...sensor, ...(cameras[name] ?? { kind: name as SensorDraft["kind"] }) });
  return <NativeSelect label="Sensor" flex={1} data={options} value={value} onChange={(e) => choose(e.target.value)} />;
}

/** The one figure of a sensor that is not a camera. */
export function ReachField({ sensor, onChange }: Props) {
  if (sensor.kind === "camera") return null;
  const [label, figure] =
    sensor.kind === "phone" ? (["Range (m)", "radius_m"] as const) : (["Width (m)", "sweep_width_m"] as const);
  return (
    <NumberField
      label={label}
      w={84}
      required
      min={4}
      max={10_000}
      value={sensor[figure]}
      onChange={(metres) => onChange({ ...sensor, [figure]: metres })}
    />
  );
}

export function CameraFields({ sensor, onChange, heightM = 0 }: Props & { heightM?: number }) {
  if (sensor.kind !== "camera") return null;
  const swathM = 2 * heightM * Math.tan(((sensor.field_of_view_deg ?? 0) * Math.PI) / 360);
  return (
    <div>
      <SimpleGrid cols={2} spacing="xs">
        <NumberField
          label="Field of view (°)"
          required
          min={5}
          max={150}
          value={sensor.field_of_view_deg}
          onChange={(field_of_view_deg) => onChange({ ...sensor, field_of_view_deg })}
        />
        <ScaledField
          label="Share of view swept (%)"
          times={100}
          required
          min={5}
          max={100}
          value={sensor.sweep_share}
          onChange={(sweep_share) => onChange({ ...sensor, sweep_share })}
        />
      </SimpleGrid>
      <Text size="xs" c="dimmed" mt={4}>
        It sees a strip {distance(swathM)} wide, with a sweep width of {distance(swathM * (sensor.sweep_share ?? 0))}.
        Presets are assumptions: change them to suit the camera and the tree cover.
      </Text>
    </div>
  );
}
