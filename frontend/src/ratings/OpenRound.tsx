import { Alert, Badge, Button, Group, Modal, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { IconQrcode, IconTrash } from "@tabler/icons-react";
import { useState } from "react";
import { api, fileBody, type Schemas, send } from "@/api/client";
import { useChange, useIncident } from "@/incident/context";
import { confirm } from "@/ui/confirm";
import { Form } from "@/ui/Form";
import { count } from "@/ui/format";
import { IconButton } from "@/ui/IconButton";
import { Row, Rows } from "@/ui/Rows";
import { Section, SectionButton } from "@/ui/Section";
import { ShareLink } from "@/ui/ShareLink";
import { UploadButton } from "@/ui/UploadButton";
import { OwnSheet, TypedSheet } from "./PanelSheets";
import type { Round } from "./queries";

type Link = Schemas["SheetLink"];

export function OpenRound({ round }: { round: Round }) {
  const { role } = useIncident();
  const isCoordinator = role === "coordinator";
  const [writing, setWriting] = useState<"own" | "typed">();
  const [link, setLink] = useState<Link>();
  const upload = useChange((path, file: File) =>
    send(
      api.POST("/api/v1/incidents/{incident_id}/rounds/open/import", {
        params: { path, query: { filename: file.name } },
        ...fileBody(file),
      }),
    ),
  );
  const ignored = upload.data?.ignored_columns ?? [];

  if (writing === "own") return <OwnSheet onDone={() => setWriting(undefined)} />;
  if (writing === "typed") return <TypedSheet round={round} onDone={() => setWriting(undefined)} />;
  return (
    <>
      <Section
        title={`Round ${round.number} is open`}
        hint="Nobody sees another's ratings until the round is closed."
        action={isCoordinator && <DiscardButton />}
      >
        {round.sectors_changed && (
          <Alert color="yellow" p="xs">
            The sectors have changed since this round opened. Assessors rate them as they were.
          </Alert>
        )}
        {isCoordinator && <InviteForm onLink={setLink} />}
        <Group gap="xs" grow preventGrowOverflow={false}>
          {role !== "viewer" && (
            <Button
              variant={isCoordinator ? "default" : "filled"}
              size={isCoordinator ? "xs" : "sm"}
              onClick={() => setWriting("own")}
            >
              My own sheet
            </Button>
          )}
          {isCoordinator && (
            <Button variant="default" size="xs" onClick={() => setWriting("typed")}>
              Type in a sheet
            </Button>
          )}
          {isCoordinator && (
            <UploadButton size="xs" upload={upload}>
              Import a table
            </UploadButton>
          )}
        </Group>
        {ignored.length > 0 && (
          <Alert color="yellow" p="xs" withCloseButton closeButtonLabel="Close" onClose={upload.reset}>
            {count(ignored.length, "column")} not read as an assessor's ratings: {ignored.join(", ")}.
          </Alert>
        )}
      </Section>
      <Section
        title="Sheets"
        hint={round.sheets.length === 0 && "None yet. Three or more assessors make a steadier result."}
      >
        <Rows>
          {round.sheets.map((sheet) => (
            <Row key={sheet.id} title={sheet.assessor}>
              <Badge color={sheet.submitted ? "teal" : "gray"}>{sheet.submitted ? "Rated" : "Waiting"}</Badge>
              {isCoordinator && <SheetButtons sheet={sheet} onLink={setLink} />}
            </Row>
          ))}
        </Rows>
        {isCoordinator && <CloseButton sheets={round.sheets} />}
      </Section>
      <Modal opened={link !== undefined} onClose={() => setLink(undefined)} title={`Sheet for ${link?.assessor ?? ""}`}>
        <Text size="sm" mb="sm">
          Let them scan the code, or send them the link. They need no account.
        </Text>
        {link && <ShareLink path={`/rate#${link.token}`} />}
      </Modal>
    </>
  );
}

function InviteForm({ onLink }: { onLink: (link: Link) => void }) {
  const [assessor, setAssessor] = useInputState("");
  const invite = useChange(
    (path) =>
      send(api.POST("/api/v1/incidents/{incident_id}/rounds/open/sheets", { params: { path }, body: { assessor } })),
    {
      onSuccess(link) {
        setAssessor("");
        onLink(link);
      },
    },
  );
  return (
    <Form onSubmit={invite.mutate}>
      <Group gap="xs" align="end">
        <TextInput
          label="Assessor's name"
          flex={1}
          required
          withAsterisk={false}
          value={assessor}
          onChange={setAssessor}
        />
        <Button type="submit" leftSection={<IconQrcode size={16} />} loading={invite.isPending}>
          Make a link
        </Button>
      </Group>
    </Form>
  );
}

function SheetButtons({ sheet, onLink }: { sheet: Round["sheets"][number]; onLink: (link: Link) => void }) {
  const renew = useChange(
    (path) =>
      send(
        api.POST("/api/v1/incidents/{incident_id}/rounds/open/sheets/{sheet_id}/link", {
          params: { path: { ...path, sheet_id: sheet.id } },
        }),
      ),
    { onSuccess: onLink },
  );
  const remove = useChange((path) =>
    send(
      api.DELETE("/api/v1/incidents/{incident_id}/rounds/open/sheets/{sheet_id}", {
        params: { path: { ...path, sheet_id: sheet.id } },
      }),
    ),
  );
  const askToRemove = () =>
    confirm({
      title: `Remove the sheet of ${sheet.assessor}?`,
      consequence: "Its ratings are lost and its link stops working.",
      verb: "Remove",
      onConfirm: remove.mutate,
    });
  return (
    <>
      {!sheet.submitted && (
        <IconButton label={`Replace the link of ${sheet.assessor}`} icon={IconQrcode} onClick={() => renew.mutate()} />
      )}
      <IconButton label={`Remove the sheet of ${sheet.assessor}`} icon={IconTrash} onClick={askToRemove} />
    </>
  );
}

function CloseButton({ sheets }: { sheets: Round["sheets"] }) {
  const close = useChange((path) =>
    send(api.POST("/api/v1/incidents/{incident_id}/rounds/open/close", { params: { path } })),
  );
  const missing = sheets.filter((sheet) => !sheet.submitted).map((sheet) => sheet.assessor);
  const rated = sheets.length - missing.length;
  const askToClose = () =>
    confirm({
      title: "Close the round without everyone?",
      consequence: `Still to rate: ${missing.join(", ")}. They will be left out.`,
      verb: "Close the round",
      onConfirm: close.mutate,
    });
  return (
    rated > 0 && (
      <Button loading={close.isPending} onClick={missing.length > 0 ? askToClose : () => close.mutate()}>
        Close the round with {count(rated, "sheet")}
      </Button>
    )
  );
}

function DiscardButton() {
  const discard = useChange((path) =>
    send(api.DELETE("/api/v1/incidents/{incident_id}/rounds/open", { params: { path } })),
  );
  const ask = () =>
    confirm({
      title: "Discard this round?",
      consequence: "All its sheets are lost. The map stays as it is.",
      verb: "Discard",
      onConfirm: discard.mutate,
    });
  return <SectionButton onClick={ask}>Discard</SectionButton>;
}
