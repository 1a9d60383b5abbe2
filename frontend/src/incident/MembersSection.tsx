import { Button, Divider, Group, NativeSelect, Radio, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { IconTrash } from "@tabler/icons-react";
import { useState } from "react";
import { api, inForm, type Schemas, send } from "@/api/client";
import { confirm } from "@/ui/confirm";
import { Dialog } from "@/ui/Dialog";
import { Form } from "@/ui/Form";
import { IconButton } from "@/ui/IconButton";
import { Loaded } from "@/ui/Loaded";
import { Row, Rows } from "@/ui/Rows";
import { Section, SectionButton } from "@/ui/Section";
import { ShareLink } from "@/ui/ShareLink";
import { type IncidentPath, useChange, useIsCoordinator, useTopic } from "./context";

type Member = Schemas["MemberRead"];
type Role = Member["role"];

const ROLES: { value: Role; label: string; description: string }[] = [
  { value: "viewer", label: "Viewer", description: "Sees everything and changes nothing." },
  { value: "assessor", label: "Assessor", description: "Also fills in a rating sheet." },
  { value: "coordinator", label: "Coordinator", description: "Runs the search." },
];

const setMember = (path: IncidentPath, body: Schemas["MemberSet"]) =>
  send(api.POST("/api/v1/incidents/{incident_id}/members", { params: { path }, body }));

export function MembersSection() {
  const members = useTopic("members", "list", (path) =>
    send(api.GET("/api/v1/incidents/{incident_id}/members", { params: { path } })),
  );
  const invite = useIsCoordinator() && (
    <Dialog title="Invite a member" trigger={(open) => <SectionButton onClick={open}>Invite</SectionButton>}>
      {(close) => <InviteForm onDone={close} />}
    </Dialog>
  );
  return (
    <Section title="Members" action={invite}>
      <Loaded query={members}>
        {(list) => (
          <Rows>
            {list.map((member) => (
              <MemberRow key={member.account.id} member={member} />
            ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}

function MemberRow({ member: { account, role } }: { member: Member }) {
  const change = useChange(setMember);
  const remove = useChange((path) =>
    send(
      api.DELETE("/api/v1/incidents/{incident_id}/members/{account_id}", {
        params: { path: { ...path, account_id: account.id } },
      }),
    ),
  );
  if (!useIsCoordinator()) return <Row title={account.name} detail={role} />;
  return (
    <Row title={account.name} detail={account.username}>
      <NativeSelect
        size="xs"
        aria-label={`Role of ${account.name}`}
        data={ROLES.map(({ value, label }) => ({ value, label }))}
        value={role}
        onChange={(event) => change.mutate({ username: account.username, role: event.target.value as Role })}
      />
      <IconButton
        label={`Remove ${account.name}`}
        icon={IconTrash}
        onClick={() =>
          confirm({
            title: `Remove ${account.name}?`,
            consequence: "They lose access to this incident at once.",
            verb: "Remove",
            onConfirm: remove.mutate,
          })
        }
      />
    </Row>
  );
}

function InviteForm({ onDone }: { onDone: () => void }) {
  const [role, setRole] = useState<Role>("viewer");
  const [username, setUsername] = useInputState("");
  const add = useChange(setMember, { ...inForm, onSuccess: onDone });
  const invite = useChange((path) =>
    send(api.POST("/api/v1/incidents/{incident_id}/invitations", { params: { path }, body: { role } })),
  );

  if (invite.data) {
    return (
      <Stack gap="sm">
        <Text size="sm">This link lets one person join as {role}, within two days.</Text>
        <ShareLink path={`/join#${invite.data.token}`} />
      </Stack>
    );
  }
  return (
    <Form onSubmit={() => add.mutate({ username, role })} error={add.error}>
      <Radio.Group label="Role" value={role} onChange={setRole}>
        {ROLES.map((option) => (
          <Radio key={option.value} mt="xs" {...option} />
        ))}
      </Radio.Group>
      <Button loading={invite.isPending} onClick={() => invite.mutate()}>
        Make an invitation link
      </Button>
      <Divider label="or add someone who has an account" />
      <Group gap="xs" align="end">
        <TextInput label="Username" flex={1} required withAsterisk={false} value={username} onChange={setUsername} />
        <Button type="submit" variant="default" loading={add.isPending}>
          Add
        </Button>
      </Group>
    </Form>
  );
}
