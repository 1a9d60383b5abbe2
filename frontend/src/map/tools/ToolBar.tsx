import { Button, Group, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { IconCrosshair } from "@tabler/icons-react";
import { useEffect, useRef } from "react";
import { useMap } from "../context";
import classes from "../map.module.css";
import { clickCentre, type Drawing, startDrawing } from "./drawing";
import { stopTool, type Tool, useTool } from "./store";

/** Runs the tool that a panel has started, and says how to use it. */
export function ToolBar() {
  const tool = useTool((state) => state.tool);
  return tool && <ActiveTool tool={tool} />;
}

function ActiveTool({ tool }: { tool: Tool }) {
  const map = useMap();
  const drawing = useRef<Drawing>(null);
  const reshaping = tool.kind === "reshape";

  useEffect(() => {
    drawing.current = startDrawing(map, tool);
    map.getCanvas().focus();
    return drawing.current.stop;
  }, [map, tool]);

  useWindowEvent("keydown", (event) => {
    if (event.key === "Escape") stopTool();
    if (event.key === " " && event.target === map.getCanvas()) clickCentre(map);
  });

  return (
    <>
      <Group className={classes.toolBar} role="group" aria-label="Map tool" gap="xs" wrap="nowrap">
        <div role="status">
          <Text size="sm" fw={550}>
            {tool.hint}
          </Text>
          <Text size="xs" c="dimmed">
            {reshaping
              ? "Drag a midpoint to add a corner. Right-click a corner to remove it."
              : "Keyboard: arrows move the map, Space marks its centre, Esc cancels."}
          </Text>
        </div>
        {tool.kind !== "point" && (
          <Button flex="none" onClick={() => drawing.current?.finish()}>
            {reshaping ? "Save" : "Finish"}
          </Button>
        )}
        <Button flex="none" variant="default" onClick={stopTool}>
          Cancel
        </Button>
      </Group>
      <IconCrosshair className={classes.crosshair} size={32} aria-hidden />
    </>
  );
}
