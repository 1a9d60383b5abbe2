import { NativeSelect } from "@mantine/core";

export const DEVICE_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

export function TimeZoneField({ value, onChange }: { value: string; onChange: (zone: string) => void }) {
  const zones = [...new Set([value, "UTC", ...Intl.supportedValuesOf("timeZone")])].sort();
  return (
    <NativeSelect label="Time zone" data={zones} value={value} onChange={(event) => onChange(event.target.value)} />
  );
}
