import { Box, Container, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";
import { ThemeButton } from "./ThemeButton";

interface Props {
  title: string;
  lead?: ReactNode;
  width?: number;
  menu?: ReactNode;
  children?: ReactNode;
}

/** The frame of every screen that has no side panel. */
export function Page({ title, lead, width = 440, menu, children }: Props) {
  useDocumentTitle(`${title} · Spana`);
  return (
    <Box mih="100dvh" bg="var(--spana-surface)">
      <Container size={width} px="xs" pt={{ base: "xs", sm: "10vh" }} pb="xl">
        <Group component="header" gap="xs" mb="sm">
          <img src="/spana.svg" alt="" width={32} height={32} />
          <Text fw={700} size="lg" flex={1}>
            Spana
          </Text>
          <ThemeButton />
          {menu}
        </Group>
        <Paper component="main" withBorder p={{ base: "sm", sm: "xl" }}>
          <Stack>
            <div>
              <Title order={1}>{title}</Title>
              {lead && (
                <Text size="sm" c="dimmed" mt={4}>
                  {lead}
                </Text>
              )}
            </div>
            {children}
          </Stack>
        </Paper>
      </Container>
    </Box>
  );
}
