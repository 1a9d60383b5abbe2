import { Stack } from "@mantine/core";
import { IconFocusCentered, IconMinus, IconPlus } from "@tabler/icons-react";
import type { Geometry } from "geojson";
import type { ReactNode } from "react";
import { IconButton } from "@/ui/IconButton";
import { useMap } from "./context";
import classes from "./map.module.css";
import { zoomTo } from "./store";

export function MapButtons({ whole, children }: { whole: Geometry[]; children?: ReactNode }) {
  const map = useMap();
  return (
    <Stack className={classes.buttons} gap={4}>
      <IconButton label="Zoom in" icon={IconPlus} variant="default" size={40} onClick={() => map.zoomIn()} />
      <IconButton label="Zoom out" icon={IconMinus} variant="default" size={40} onClick={() => map.zoomOut()} />
      <IconButton
        label="Show the whole search"
        icon={IconFocusCentered}
        variant="default"
        size={40}
        onClick={() => zoomTo(whole)}
      />
      {children}
    </Stack>
  );
}
