import { Alert, Group, Loader, Slider, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconChevronLeft, IconChevronRight } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Schemas } from "@/api/client";
import { useIncident } from "@/incident/context";
import { useEntries } from "@/log/queries";
import { fetchMapViews, showView } from "@/probability/shown";
import { dateAndTime } from "@/ui/format";
import { IconButton } from "@/ui/IconButton";
import { Section, SectionButton } from "@/ui/Section";
import { replayTo } from "./store";

type Entry = Schemas["EntryRead"];

const SETTLE_MS = 350;
const ONE_ACT_MS = 1000;
const PLACING = ["last_known_point", "sector"];
const LEAVING_THE_MAP_ALONE = ["resource", "task"];

/** The entries to stop at, oldest first. An act that wrote several sectors, such as a proposal or a split, is one stop. */
function stopsOf(newestFirst: Entry[]): Entry[] {
  const entries = newestFirst.toReversed();
  const isMidAct = (entry: Entry, next?: Entry) =>
    next?.kind === "sector" && Date.parse(next.received_at) - Date.parse(entry.received_at) < ONE_ACT_MS;
  const start = entries.findIndex((entry) => PLACING.includes(entry.kind));
  return entries.filter(
    (entry, index) =>
      start >= 0 &&
      index >= start &&
      !LEAVING_THE_MAP_ALONE.includes(entry.kind) &&
      !isMidAct(entry, entries[index + 1]),
  );
}

function showPast(entry?: Entry, view?: Schemas["MapView"]) {
  replayTo(entry);
  showView(view);
}

export function ReplaySection() {
  const { id, time_zone: zone } = useIncident();
  const stops = stopsOf(useEntries().data ?? []);
  const [revision, setRevision] = useState<number>();
  const [settled] = useDebouncedValue(revision, SETTLE_MS);
  const entry = stops.find((stop) => stop.revision === revision);
  const past = useQuery({
    queryKey: ["replay", id, revision],
    queryFn: () => fetchMapViews({ incident_id: id }, [{ revision }]),
    enabled: revision !== undefined && revision === settled,
    staleTime: Infinity,
  });
  useEffect(() => {
    if (!entry || past.data) showPast(entry, past.data?.[0]);
  }, [entry, past.data]);
  useEffect(() => showPast, []);

  if (stops.length < 2) return null;
  const at = entry ? stops.indexOf(entry) : stops.length;
  const moveTo = (index: number) => setRevision(stops[index]?.revision);
  return (
    <Section
      title="Replay"
      action={entry && <SectionButton onClick={() => setRevision(undefined)}>Back to now</SectionButton>}
    >
      <Group gap={4} wrap="nowrap">
        <IconButton label="One step back" icon={IconChevronLeft} disabled={at === 0} onClick={() => moveTo(at - 1)} />
        <Slider
          flex={1}
          thumbSize={22}
          thumbLabel="Replay"
          label={null}
          max={stops.length}
          value={at}
          onChange={moveTo}
        />
        <IconButton label="One step on" icon={IconChevronRight} disabled={!entry} onClick={() => moveTo(at + 1)} />
      </Group>
      <Group gap="xs" wrap="nowrap" align="start" mih={41}>
        <Text size="sm" c={entry ? undefined : "dimmed"} flex={1} role="status">
          {entry
            ? `${dateAndTime(entry.received_at, zone)}: ${entry.summary}`
            : "Drag back to see the map and its figures as they stood after any entry."}
        </Text>
        {entry && past.isPending && <Loader size="sm" role="status" aria-label="Replaying the log" />}
      </Group>
      {past.error && (
        <Alert color="red" p="xs">
          {past.error.message}
        </Alert>
      )}
    </Section>
  );
}
