import { ActionIcon, type ActionIconProps, type ElementProps, Tooltip } from "@mantine/core";
import type { Icon } from "@tabler/icons-react";
import type { Ref } from "react";

interface Props extends ActionIconProps, ElementProps<"button", keyof ActionIconProps> {
  label: string;
  icon: Icon;
  ref?: Ref<HTMLButtonElement>;
}

export function IconButton({ label, icon: Glyph, ...rest }: Props) {
  return (
    <Tooltip label={label}>
      <ActionIcon aria-label={label} variant="subtle" color="gray" size="lg" {...rest}>
        <Glyph size={19} stroke={1.8} />
      </ActionIcon>
    </Tooltip>
  );
}
