import { Button, NativeSelect } from "@mantine/core";
import { useState } from "react";
import { api, send } from "@/api/client";
import { asOptions, useChoices } from "@/api/install";
import { useChange, useIsCoordinator } from "@/incident/context";
import { useSectors } from "@/sectors/queries";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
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
  const hasSectors = Boolean(useSectors().data?.sectors.length);
  const [method, setMethod] = useState<Round["method"]>("swedish");
  const start = useChange((path) =>
    send(api.POST("/api/v1/incidents/{incident_id}/rounds", { params: { path }, body: { method } })),
  );

  if (!useIsCoordinator())
    return isFirst && <Section title="Ratings" hint="The coordinator has not opened a rating round yet." />;
  if (!hasSectors)
    return <Section title="Ratings" hint="There is nothing to rate yet. Draw or import sectors first." />;
  const hint = isFirst ? (
    <>
      Each assessor rates every sector, and <Term name="ROW" />, alone. The sheets are averaged into each sector's{" "}
      <Term name="POA" />.
    </>
  ) : (
    "A new consensus replaces this one. It should reflect all that the assessors know of the searches so far."
  );
  return (
    <Section title={isFirst ? "Ratings" : "Rate again"} hint={hint}>
      <Form onSubmit={start.mutate}>
        <NativeSelect
          label="Method"
          data={asOptions(methods)}
          description={methods?.find(({ name }) => name === method)?.summary}
          inputWrapperOrder={["label", "input", "description"]}
          value={method}
          onChange={(event) => setMethod(event.target.value as Round["method"])}
        />
        <Button type="submit" variant={isFirst ? "filled" : "default"} loading={start.isPending}>
          Open a rating round
        </Button>
      </Form>
    </Section>
  );
}
