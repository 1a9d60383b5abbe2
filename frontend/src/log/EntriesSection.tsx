import { Badge, Button, Modal, Text } from "@mantine/core";
import { useState } from "react";
import { api, type Schemas, send } from "@/api/client";
import { useIncident, useIsCoordinator, useTopic } from "@/incident/context";
import { useReplayed } from "@/replay/store";
import { SearchCorrection } from "@/searches/SearchForm";
import { confirm } from "@/ui/confirm";
import { dateAndTime } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { Row, Rows } from "@/ui/Rows";
import { Section, SectionButton } from "@/ui/Section";
import { useEntries, useRetract } from "./queries";

const PAGE_SIZE = 30;
const NOTABLE_DELAY_MS = 120_000;

export function EntriesSection() {
  const entries = useEntries();
  const [shown, setShown] = useState(PAGE_SIZE);
  const upTo = useReplayed()?.revision ?? Infinity;
  const searches = useTopic("log", "searches", (path) =>
    send(api.GET("/api/v1/incidents/{incident_id}/searches", { params: { path } })),
  ).data;
  const [correctingId, setCorrectingId] = useState<number>();
  const correcting = searches?.find((search) => search.id === correctingId);
  const stopCorrecting = () => setCorrectingId(undefined);
  return (
    <Section
      title="Log"
      hint="The map is worked out from these entries. Nothing is erased: a retraction is an entry too."
    >
      <Loaded query={entries}>
        {(list) => (
          <>
            {list.length === 0 && <Text size="sm">Nothing has been logged yet.</Text>}
            <Rows>
              {list
                .filter((entry) => entry.revision <= upTo)
                .slice(0, shown)
                .map((entry) => (
                  <EntryRow
                    key={entry.revision}
                    entry={entry}
                    isLatest={list.find((other) => other.fact_id === entry.fact_id) === entry}
                    onCorrect={
                      searches?.some((search) => search.revision === entry.revision)
                        ? () => setCorrectingId(entry.fact_id)
                        : undefined
                    }
                  />
                ))}
            </Rows>
            {list.length > shown && (
              <Button variant="default" onClick={() => setShown(shown + PAGE_SIZE)}>
                Show older entries
              </Button>
            )}
          </>
        )}
      </Loaded>
      <Modal opened={correcting !== undefined} onClose={stopCorrecting} title="Correct the search">
        {correcting && <SearchCorrection search={correcting} onDone={stopCorrecting} />}
      </Modal>
    </Section>
  );
}

interface RowProps {
  entry: Schemas["EntryRead"];
  /** No later entry corrects or retracts this one. Only such an entry can be withdrawn. */
  isLatest: boolean;
  onCorrect?: () => void;
}

function EntryRow({ entry, isLatest, onCorrect }: RowProps) {
  const zone = useIncident().time_zone;
  const canEdit = useIsCoordinator() && isLatest && entry.kind !== "erasure";
  const retract = useRetract();
  const isRetraction = entry.kind === "retraction";
  const counts = isRetraction || entry.standing === "stands";
  const late = Date.parse(entry.received_at) - Date.parse(entry.observed_at) > NOTABLE_DELAY_MS;
  const observed = late ? ` · happened ${dateAndTime(entry.observed_at, zone)}` : "";

  const withdraw = () => retract.mutate(entry.revision);
  const askToRetract = () =>
    confirm({
      title: "Retract this entry?",
      consequence: `${entry.summary}${entry.kind === "flight" ? ", with all its positions and readings" : ""}. The map will be worked out again without it.`,
      verb: "Retract",
      onConfirm: withdraw,
    });
  return (
    <Row
      title={
        <Text inherit fw={450} td={counts ? undefined : "line-through"} c={counts ? undefined : "dimmed"}>
          {entry.summary}
        </Text>
      }
      detail={`Entry ${entry.revision} · ${dateAndTime(entry.received_at, zone)} · ${entry.author}${observed}`}
    >
      {!counts && (
        <Badge color="gray" tt="capitalize">
          {entry.standing}
        </Badge>
      )}
      {canEdit && onCorrect && (
        <SectionButton px="xs" onClick={onCorrect}>
          Correct
        </SectionButton>
      )}
      {canEdit && (
        <SectionButton px="xs" loading={retract.isPending} onClick={isRetraction ? withdraw : askToRetract}>
          {isRetraction ? "Undo" : "Retract"}
        </SectionButton>
      )}
    </Row>
  );
}
