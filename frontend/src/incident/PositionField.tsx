import { Button, Group, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconCurrentLocation } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { api, send } from "@/api/client";
import { startTool } from "@/map/tools/store";
import { position } from "@/ui/format";

/** The server reads every typed position, so that all fields take the same forms. */
export const readPosition = (text: string) => send(api.POST("/api/v1/positions/read", { body: { text } }));

interface Props {
  label: string;
  /** The text as typed. Pass it to `readPosition` on submitting. */
  value: string;
  onChange: (text: string) => void;
  /** What the map asks when the position is picked there. Leave it out inside a dialog, which covers the map. */
  pickHint?: string;
  placeholder?: string;
  required?: boolean;
}

/** A position, typed or picked on the map. It echoes how the text was read. */
export function PositionField({ value, onChange, pickHint, placeholder = "Latitude, longitude", ...input }: Props) {
  const [text] = useDebouncedValue(value.trim(), 500);
  const { data, error } = useQuery({
    queryKey: ["position", text],
    queryFn: () => readPosition(text),
    enabled: text !== "",
  });
  const settled = text === value.trim();
  return (
    <Group gap="xs" align="start" wrap="nowrap">
      <TextInput
        {...input}
        flex={1}
        withAsterisk={false}
        placeholder={placeholder}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        inputWrapperOrder={["label", "input", "description", "error"]}
        description={settled && data && `Read as ${data.read_as}: ${position(data)}`}
        error={settled && error?.message}
      />
      {pickHint && (
        <Button
          variant="default"
          mt={25}
          px="sm"
          leftSection={<IconCurrentLocation size={16} />}
          onClick={() => startTool({ kind: "point", hint: pickHint, onDone: (at) => onChange(position(at)) })}
        >
          Pick on map
        </Button>
      )}
    </Group>
  );
}
