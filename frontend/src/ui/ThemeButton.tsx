import { useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { IconMoon, IconSun } from "@tabler/icons-react";
import { IconButton } from "./IconButton";

export function ThemeButton() {
  const { setColorScheme } = useMantineColorScheme();
  const night = useComputedColorScheme() === "dark";
  return (
    <IconButton
      label={night ? "Day theme" : "Night theme"}
      icon={night ? IconSun : IconMoon}
      onClick={() => setColorScheme(night ? "light" : "dark")}
    />
  );
}
