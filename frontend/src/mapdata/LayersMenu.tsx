import { Popover, Radio, Stack, Switch } from "@mantine/core";
import { IconStack2 } from "@tabler/icons-react";
import { IconButton } from "@/ui/IconButton";
import { BASES, type Overlay, OVERLAYS, useBase, useMapChoices, useOverlay } from "./store";

export function LayersMenu() {
  const { available, base } = useBase();
  return (
    <Popover position="left-start" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <IconButton label="Map layers" icon={IconStack2} variant="default" size={40} />
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="sm">
          {(Object.keys(OVERLAYS) as Overlay[]).map((name) => (
            <OverlaySwitch key={name} name={name} />
          ))}
          {available.length > 1 && (
            <Radio.Group label="Base map" value={base} onChange={(chosen) => useMapChoices.setState({ base: chosen })}>
              {available.map((name) => (
                <Radio key={name} value={name} label={BASES[name]} mt="xs" />
              ))}
            </Radio.Group>
          )}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}

function OverlaySwitch({ name }: { name: Overlay }) {
  const shown = useOverlay(name);
  return <Switch label={OVERLAYS[name]} checked={shown} onChange={() => useMapChoices.setState({ [name]: !shown })} />;
}
