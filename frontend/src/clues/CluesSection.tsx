import { Badge, Button, EmptyState, Group, Text } from "@mantine/core";
import { IconEye, IconPlus } from "@tabler/icons-react";
import { useState } from "react";
import { useIncident, useIsCoordinator } from "@/incident/context";
import { useRetract } from "@/log/queries";
import { circle } from "@/map/geometry";
import { zoomTo } from "@/map/store";
import { confirm } from "@/ui/confirm";
import { Loaded } from "@/ui/Loaded";
import { Row, Rows } from "@/ui/Rows";
import { Section, SectionButton } from "@/ui/Section";
import { ClueForm, describeClue } from "./ClueForm";
import { type Clue, clueTitle, useClues } from "./queries";

const TITLE = "Clues and sightings";

export function CluesSection() {
  const clues = useClues();
  const canEdit = useIsCoordinator();
  const isPlaced = useIncident().last_known_point !== null;
  const [writing, setWriting] = useState<"new" | number>();

  if (writing) {
    const before = clues.data?.find((clue) => clue.id === writing);
    return (
      <Section title={before ? `Correct ${clueTitle(before).toLowerCase()}` : "New clue or sighting"}>
        <ClueForm before={before} onDone={() => setWriting(undefined)} />
      </Section>
    );
  }
  if (!isPlaced && !clues.data?.length) return <Section title={TITLE} hint="Place the last known point first." />;
  return (
    <Section title={TITLE} hint="Each draws probability towards it, as far as it is credible.">
      {canEdit && (
        <Button leftSection={<IconPlus size={16} />} onClick={() => setWriting("new")}>
          Report a clue or sighting
        </Button>
      )}
      <Loaded query={clues}>
        {(list) => (
          <>
            {list.length === 0 && (
              <EmptyState
                mt="lg"
                size="sm"
                icon={<IconEye />}
                title="None yet"
                description="Log doubtful ones too, with a low credibility. Any of them can be retracted."
              />
            )}
            <Rows>
              {list.toReversed().map((clue) => (
                <ClueRow key={clue.id} clue={clue} onCorrect={() => setWriting(clue.id)} />
              ))}
            </Rows>
          </>
        )}
      </Loaded>
    </Section>
  );
}

function ClueRow({ clue, onCorrect }: { clue: Clue; onCorrect: () => void }) {
  const zone = useIncident().time_zone;
  const canEdit = useIsCoordinator();
  const retract = useRetract();
  const withdraw = () => retract.mutate(clue.revision);
  const askToRetract = () =>
    confirm({
      title: `Retract ${clueTitle(clue).toLowerCase()}?`,
      consequence: "The map will be worked out again without it. It keeps its number, and can be brought back.",
      verb: "Retract",
      onConfirm: withdraw,
    });
  return (
    <Row
      title={
        <Group gap="xs">
          <Text inherit td={clue.retracted ? "line-through" : undefined}>
            {clueTitle(clue)}
          </Text>
          {clue.retracted && <Badge color="gray">Retracted</Badge>}
        </Group>
      }
      detail={
        <>
          <Text size="sm" c={clue.retracted ? undefined : "var(--mantine-color-text)"}>
            {clue.description}
          </Text>
          {describeClue(clue, zone)} · {clue.author}
          <Group gap={6} my={6}>
            <SectionButton px="xs" onClick={() => zoomTo([circle(clue, clue.uncertainty_m)], 16)}>
              Show
            </SectionButton>
            {canEdit && !clue.retracted && (
              <SectionButton px="xs" onClick={onCorrect}>
                Correct
              </SectionButton>
            )}
            {canEdit && (
              <SectionButton px="xs" loading={retract.isPending} onClick={clue.retracted ? withdraw : askToRetract}>
                {clue.retracted ? "Bring back" : "Retract"}
              </SectionButton>
            )}
          </Group>
        </>
      }
    />
  );
}
