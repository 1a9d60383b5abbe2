import { Popover, Radio, Stack, Switch } from "@mantine/core";
import { IconStack2 } from "@tabler/icons-react";
import { IconButton } from "@/ui/IconButton";
import { BASES, useBase, useMapChoices } from "./store";

export function LayersMenu() {
  const { available, base } = useBase();
  const showHeat = useMapChoices((state) => state.showHeat);
  return (
    <Popover position="left-start" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <IconButton label="Map layers" icon={IconStack2} variant="default" size={40} />
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="sm">
          <Switch label="Heatmap" checked={showHeat} onChange={() => useMapChoices.setState({ showHeat: !showHeat })} />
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
