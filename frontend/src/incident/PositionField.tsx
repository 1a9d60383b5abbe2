import { Box, Button, Group, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconCurrentLocation } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, hasStatus, send } from "@/api/client";
import type { LatLon } from "@/map/geometry";
import { startTool } from "@/map/tools/store";
import { confirm } from "@/ui/confirm";
import { position } from "@/ui/format";
import { useIncident } from "./context";

/** The server reads every typed position, so that all fields take the same forms. */
const read = (text: string, near: LatLon | null) => send(api.POST("/api/v1/positions/read", { body: { text, near } }));

/** Reads a position on submitting. One far from the incident is used only if the user stands by it. */
export function useReadPosition(): (text: string) => Promise<LatLon> {
  const near = useIncident().last_known_point;
  return async (text) => {
    const tryAgain = new Error(`Check the position “${text.trim()}”, and try again.`);
    const { lat, lon, query } = await read(text, near).catch((cause: unknown) => {
      // The field itself says why.
      throw hasStatus(cause, 422) ? tryAgain : cause;
    });
    return new Promise((resolve, reject) => {
      if (!query) return resolve({ lat, lon });
      confirm({
        title: `Use ${position({ lat, lon })}?`,
        consequence: query,
        verb: "Use it as typed",
        onConfirm: () => resolve({ lat, lon }),
        onClose: () => reject(tryAgain),
      });
    });
  };
}

interface Props {
  label: string;
  /** The text as typed. Pass it to `useReadPosition` on submitting. */
  value: string;
  onChange: (text: string) => void;
  /** What the map asks when the position is picked there. Leave it out inside a dialog, which covers the map. */
  pickHint?: string;
  placeholder?: string;
  required?: boolean;
}

/** A position, typed or picked on the map. It echoes how the text was read. */
export function PositionField({
  value,
  onChange,
  pickHint,
  placeholder = "Degrees, UTM, MGRS or grid",
  ...input
}: Props) {
  const [text] = useDebouncedValue(value.trim(), 500);
  const near = useIncident().last_known_point;
  const { data, error } = useQuery({
    queryKey: ["position", text, near],
    queryFn: () => read(text, near),
    enabled: text !== "",
  });
  const settled = text === value.trim();
  const besidePicker = (field: ReactNode, hint: string) => (
    <Group gap="xs" align="start" wrap="nowrap">
      <Box flex={1} miw={0}>
        {field}
      </Box>
      <Button
        variant="default"
        px="sm"
        leftSection={<IconCurrentLocation size={16} />}
        onClick={() => startTool({ kind: "point", hint, onDone: (at) => onChange(position(at)) })}
      >
        Pick on map
      </Button>
    </Group>
  );
  return (
    <TextInput
      {...input}
      withAsterisk={false}
      placeholder={placeholder}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      inputContainer={(field) => (pickHint ? besidePicker(field, pickHint) : field)}
      inputWrapperOrder={["label", "input", "description", "error"]}
      description={settled && data && `Read as ${data.read_as}: ${position(data)}`}
      error={settled && (error?.message ?? data?.query)}
    />
  );
}
