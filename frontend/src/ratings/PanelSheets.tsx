import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { api, inForm, send } from "@/api/client";
import { useChange, useTopic } from "@/incident/context";
import { Loaded } from "@/ui/Loaded";
import { Section, SectionButton } from "@/ui/Section";
import type { Answers, Round } from "./queries";
import { SheetForm } from "./SheetForm";

const MY_SHEET = "/api/v1/incidents/{incident_id}/rounds/open/my-sheet";

/** The sheet of the member who is signed in. */
export function OwnSheet({ onDone }: { onDone: () => void }) {
  const sheet = useTopic("ratings", "my-sheet", (path) => send(api.GET(MY_SHEET, { params: { path } })));
  const save = useChange((path, body: Answers) => send(api.PUT(MY_SHEET, { params: { path }, body })), {
    ...inForm,
    onSuccess: onDone,
  });
  return (
    <Section title="My own sheet" action={<SectionButton onClick={onDone}>Cancel</SectionButton>}>
      <Loaded query={sheet}>
        {(mine) => <SheetForm key={JSON.stringify(mine.answers)} round={mine} before={mine.answers} save={save} />}
      </Loaded>
    </Section>
  );
}

/** A sheet that was given on paper or over the radio. */
export function TypedSheet({ round, onDone }: { round: Round; onDone: () => void }) {
  const [assessor, setAssessor] = useInputState("");
  const save = useChange(
    (path, answers: Answers) =>
      send(
        api.POST("/api/v1/incidents/{incident_id}/rounds/open/sheets", {
          params: { path },
          body: { assessor, answers },
        }),
      ),
    { ...inForm, onSuccess: onDone },
  );
  return (
    <Section title="Type in a sheet" action={<SectionButton onClick={onDone}>Cancel</SectionButton>}>
      <SheetForm round={round} before={null} save={save}>
        <TextInput
          label="Assessor's name"
          required
          withAsterisk={false}
          autoFocus
          value={assessor}
          onChange={setAssessor}
        />
      </SheetForm>
    </Section>
  );
}
