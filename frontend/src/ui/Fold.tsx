import { Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";

/** What most people can leave alone. It opens by itself if a field inside it stops a form. */
export function Fold({ title, children }: { title: string; children: ReactNode }) {
  return (
    <details onInvalid={(event) => (event.currentTarget.open = true)}>
      <Text component="summary" size="sm" fw={550} py={4} c="var(--mantine-color-anchor)" style={{ cursor: "pointer" }}>
        {title}
      </Text>
      <Stack gap="sm" mt={4}>
        {children}
      </Stack>
    </details>
  );
}
