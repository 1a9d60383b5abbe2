import { Alert, Button } from "@mantine/core";
import { useHash } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useState } from "react";
import { api, inForm, send, withToken } from "@/api/client";
import { Boundary } from "@/ui/Boundary";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import type { Answers } from "./queries";
import classes from "./ratings.module.css";
import { SheetForm } from "./SheetForm";

const SheetMap = lazy(() => import("./SheetMap"));

/** An assessor's sheet on a phone. The token after the `#` stands in for an account. */
export function RatePage() {
  const token = useHash({ getInitialValueInEffect: false })[0].slice(1);
  return <LinkedSheet key={token} token={token} />;
}

function LinkedSheet({ token }: { token: string }) {
  const { headers } = withToken(token);
  const [revising, setRevising] = useState(false);
  const query = useQuery({ queryKey: ["sheet", token], queryFn: () => send(api.GET("/api/v1/sheet", { headers })) });
  const save = useMutation({
    ...inForm,
    mutationFn: (body: Answers) => send(api.PUT("/api/v1/sheet", { headers, body })),
    onSuccess: () => query.refetch().then(() => setRevising(false)),
  });

  const sheet = query.data;
  if (!sheet)
    return (
      <Page title="Rating sheet">
        <Loaded query={query}>{() => null}</Loaded>
      </Page>
    );
  const frame = { title: `Sheet for ${sheet.assessor}`, lead: sheet.incident_name, width: 520 };
  if (sheet.closed) {
    return (
      <Page {...frame}>
        <Alert title="This round is closed">
          {sheet.answers ? "Your ratings were counted. Thank you." : "It was closed before your sheet came in."}
        </Alert>
      </Page>
    );
  }
  if (sheet.answers && !revising) {
    return (
      <Page {...frame}>
        <Alert color="teal" title="Your sheet is in">
          Keep your ratings to yourself until the coordinator closes the round.
        </Alert>
        <Button variant="default" onClick={() => setRevising(true)}>
          Change my ratings
        </Button>
      </Page>
    );
  }
  return (
    <Page {...frame}>
      <div className={classes.sheetMap}>
        <Boundary>
          <Suspense>
            <SheetMap sheet={sheet} token={token} />
          </Suspense>
        </Boundary>
      </div>
      <SheetForm round={sheet} before={sheet.answers} save={save} />
    </Page>
  );
}
