import { TZDate } from "@date-fns/tz";
import { TextInput } from "@mantine/core";

interface Props {
  label: string;
  /** What an empty field means. */
  hint?: string;
  timeZone: string;
  /** An ISO time with its offset, or null while the field is empty. */
  defaultValue: string | null;
  onChange: (time: string | null) => void;
}

/** A date and time on the clocks of the incident's zone, whatever zone this device is in. */
export function TimeField({ label, hint = "Optional.", timeZone, defaultValue, onChange }: Props) {
  const read = (text: string) => {
    const [year = 0, month = 1, day = 1, hour = 0, minute = 0] = text.split(/\D/).map(Number);
    return text ? new TZDate(year, month - 1, day, hour, minute, timeZone).toISOString() : null;
  };
  return (
    <TextInput
      type="datetime-local"
      label={label}
      description={`Time in ${timeZone}. ${hint}`}
      min="1971-01-01T00:00"
      max="2199-12-31T23:59"
      defaultValue={defaultValue ? new TZDate(defaultValue, timeZone).toISOString().slice(0, 16) : ""}
      onChange={(event) => onChange(read(event.target.value))}
    />
  );
}
