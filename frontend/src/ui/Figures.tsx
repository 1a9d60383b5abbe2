import { Group, Paper, Text } from "@mantine/core";
import type { ReactNode } from "react";

/** A row of headline numbers. */
export function Figures({ children }: { children: ReactNode }) {
  return (
    <Group component="dl" m={0} gap="xs" grow align="stretch">
      {children}
    </Group>
  );
}

export function Figure({
  label,
  size = "lg",
  children,
}: {
  label: ReactNode;
  size?: "sm" | "lg";
  children: ReactNode;
}) {
  return (
    <Paper withBorder px="sm" py={6}>
      <Text component="dt" size="xs" c="dimmed">
        {label}
      </Text>
      <Text component="dd" size={size} fw={650} lh={1.35}>
        {children}
      </Text>
    </Paper>
  );
}
