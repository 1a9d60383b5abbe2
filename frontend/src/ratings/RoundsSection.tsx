import { Button, Radio } from "@mantine/core";
import { useState } from "react";
import { api, send } from "@/api/client";
import { useChoices } from "@/api/install";
import { useChange, useIsCoordinator } from "@/incident/context";
import { useSectors } from "@/sectors/queries";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { MethodSelect } from "@/ui/MethodSelect";
import { Section } from "@/ui/Section";
import { Term } from "@/ui/Term";
import { OpenRound } from "./OpenRound";
import { type Round, useRounds } from "./queries";
import { RoundResult } from "./RoundResult";

export function RoundsSection() {
  return (
    <Loaded query={useRounds()}>
      {(rounds) => {
        const latest = rounds.at(-1);
        if (latest && !latest.result) return <OpenRound round={latest} />;
        return (
          <>
            {latest?.result && <RoundResult round={latest} result={latest.result} />}
            <NewRound isFirst={!latest} />
          </>
        );
      }}
    </Loaded>
  );
}

function NewRound({ isFirst }: { isFirst: boolean }) {
  const methods = useChoices()?.rating_methods;
  const { sectors = [], unrated_ids: unrated = [] } = useSectors().data ?? {};
  const canGrow = unrated.length > 0 && unrated.length < sectors.length;
  const [extent, setExtent] = useState<"new" | "all">("new");
  const [method, setMethod] = useState<Round["method"]>("swedish");
  const start = useChange((path) =>
    send(
      api.POST("/api/v1/incidents/{incident_id}/rounds", {
        params: { path },
        body: { method, new_sector_ids: canGrow && extent === "new" ? unrated : null },
      }),
    ),
  );

  if (!useIsCoordinator())
    return isFirst && <Section title="Ratings" hint="The coordinator has not opened a rating round yet." />;
  if (sectors.length === 0)
    return <Section title="Ratings" hint="There is nothing to rate yet. Propose, draw or import sectors first." />;
  const hint = isFirst ? (
    <>
      Each assessor rates every sector, and <Term name="ROW" />, alone. The sheets are averaged into each sector's{" "}
      <Term name="POA" />.
    </>
  ) : (
    "A new consensus replaces this one. It should reflect all that the assessors know of the searches so far."
  );
  const newNames = sectors.flatMap(({ id, name }) => (unrated.includes(id) ? [name] : []));
  return (
    <Section title={isFirst ? "Ratings" : "Rate again"} hint={!canGrow && hint}>
      <Form onSubmit={start.mutate}>
        {canGrow && (
          <Radio.Group aria-label="Sectors to rate" value={extent} onChange={setExtent}>
            <Radio
              value="new"
              label={`Only the new sectors: ${newNames.join(", ")}`}
              description="They take their POA out of ROW. All others keep theirs."
            />
            <Radio value="all" mt="xs" label="Every sector" description={hint} />
          </Radio.Group>
        )}
        <MethodSelect
          label="Method"
          methods={methods}
          value={method}
          onChange={(name) => setMethod(name as Round["method"])}
        />
        <Button type="submit" variant={isFirst || canGrow ? "filled" : "default"} loading={start.isPending}>
          Open a rating round
        </Button>
      </Form>
    </Section>
  );
}
