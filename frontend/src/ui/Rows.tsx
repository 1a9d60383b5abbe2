import { Box, Group, Paper, Text, UnstyledButton } from "@mantine/core";
import { type ReactNode, useEffect, useRef } from "react";
import classes from "./rows.module.css";

/** A bordered list. */
export function Rows({ children }: { children: ReactNode }) {
  return (
    <Paper component="ul" className={classes.rows} withBorder>
      {children}
    </Paper>
  );
}

/** One item: a title and a line of detail, with its controls on the right. */
export function Row({ title, detail, children }: { title: ReactNode; detail?: ReactNode; children?: ReactNode }) {
  return (
    <Group component="li" className={classes.row} gap={6} wrap="nowrap">
      <Box flex={1} miw={0}>
        <Text component="div" size="sm" fw={550}>
          {title}
        </Text>
        {detail && (
          <Text component="div" size="xs" c="dimmed">
            {detail}
          </Text>
        )}
      </Box>
      {children}
    </Group>
  );
}

interface ChoosableProps {
  title: ReactNode;
  aside: ReactNode;
  selected: boolean;
  onClick: () => void;
  children?: ReactNode;
}

/** An item that can be chosen. Its children show while it is. */
export function ChoosableRow({ title, aside, selected, onClick, children }: ChoosableProps) {
  const row = useRef<HTMLLIElement>(null);
  const wasSelected = useRef(selected);
  useEffect(() => {
    if (selected && !wasSelected.current) row.current?.scrollIntoView({ block: "nearest" });
    wasSelected.current = selected;
  }, [selected]);
  return (
    <li ref={row} data-selected={selected}>
      <UnstyledButton className={classes.row} aria-expanded={selected} onClick={onClick}>
        <Group component="span" gap="xs" wrap="nowrap">
          <Text span size="sm" fw={550} flex={1} miw={0}>
            {title}
          </Text>
          <Text span size="sm" c="dimmed" flex="none">
            {aside}
          </Text>
        </Group>
      </UnstyledButton>
      {selected && children && (
        <Box px="sm" pb="sm">
          {children}
        </Box>
      )}
    </li>
  );
}
