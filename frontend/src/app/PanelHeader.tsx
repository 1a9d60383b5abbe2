import { Badge, Box, Group, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { Link } from "wouter";
import { AccountMenu } from "@/accounts/AccountMenu";
import { OUTCOMES } from "@/handover/ClosingSection";
import { useProgress } from "@/handover/queries";
import { useIncident } from "@/incident/context";
import { useLive, useNow } from "@/live/store";
import { timeOfDay } from "@/ui/format";
import { ThemeButton } from "@/ui/ThemeButton";

const CONNECTION = {
  connecting: { label: "Connecting", color: "gray" },
  live: { label: "Connected", color: "teal" },
  lost: { label: "Reconnecting", color: "red" },
};

export function PanelHeader() {
  const incident = useIncident();
  const connection = CONNECTION[useLive((state) => state.connection)];
  const { closure, periods } = useProgress().data ?? {};
  const period = periods?.at(-1)?.number ?? 1;
  useDocumentTitle(`${incident.name} · Spana`);
  return (
    <Group component="header" gap={0} px="md" pt="sm" pb={6} pr="xs" wrap="nowrap">
      <Link href="/" style={{ display: "flex" }}>
        <img src="/spana.svg" alt="Spana: all incidents" width={38} height={38} />
      </Link>
      <Box flex={1} miw={0} ml="sm">
        <Title order={1} size="1.0625rem" lineClamp={1} title={incident.name}>
          {incident.name}
        </Title>
        <Group gap={6} mt={2} wrap="nowrap">
          {incident.is_exercise && <Badge color="yellow">Exercise</Badge>}
          <Badge color={connection.color} role="status">
            {connection.label}
          </Badge>
          {closure && <Badge color="navy">{OUTCOMES[closure.outcome]}</Badge>}
          {!closure && period > 1 && <Badge color="gray">Period {period}</Badge>}
          <Clock timeZone={incident.time_zone} />
        </Group>
      </Box>
      <ThemeButton />
      <AccountMenu />
    </Group>
  );
}

function Clock({ timeZone }: { timeZone: string }) {
  return (
    <Text size="xs" c="dimmed" title={`The incident's clock, ${timeZone}`}>
      {timeOfDay(useNow(), timeZone)}
    </Text>
  );
}
