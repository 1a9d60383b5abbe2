import { Button, type ButtonProps, type ElementProps, Group, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  title: string;
  hint?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

/** One titled part of the side panel. */
export function Section({ title, hint, action, children }: Props) {
  return (
    <Stack component="section" aria-label={title} gap="xs">
      <div>
        <Group justify="space-between" wrap="nowrap" mih={28}>
          <Title order={2}>{title}</Title>
          {action}
        </Group>
        {hint && (
          <Text size="sm" c="dimmed">
            {hint}
          </Text>
        )}
      </div>
      {children}
    </Stack>
  );
}

/** The small button beside a section's title. */
export function SectionButton(props: ButtonProps & ElementProps<"button", keyof ButtonProps>) {
  return <Button variant="default" size="xs" flex="none" {...props} />;
}
