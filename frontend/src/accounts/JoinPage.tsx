import { Anchor, Button, PasswordInput, TextInput } from "@mantine/core";
import { useHash, useInputState } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { api, inForm, queryClient, send } from "@/api/client";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { useMe } from "./queries";
import { SignInForm } from "./SignInPage";

const MIN_PASSWORD_LENGTH = 10;

/** Where a one-time link leads. Its token follows the `#`, which browsers send to no server. */
export function JoinPage() {
  const token = useHash({ getInitialValueInEffect: false })[0].slice(1);
  const { data: me } = useMe();
  const [hasAccount, setHasAccount] = useState(false);
  const invitation = useQuery({
    queryKey: ["invitation", token],
    queryFn: () => send(api.POST("/api/v1/invitations/look-up", { body: { token } })),
  });

  if (!invitation.data) {
    return (
      <Page title="Join Spana">
        <Loaded query={invitation}>{() => null}</Loaded>
        <Anchor href="/" size="sm">
          Go to sign-in
        </Anchor>
      </Page>
    );
  }
  const { incident_name: incidentName, role } = invitation.data;
  if (incidentName === null) {
    return (
      <Page title="Create the first account" lead="This link works once. You can invite the others afterwards.">
        <NewAccountForm token={token} />
      </Page>
    );
  }
  return (
    <Page title={`Join ${incidentName}`} lead={`You are invited as ${role}. This link works once.`}>
      {me ? (
        <AcceptButton token={token} name={me.name} />
      ) : hasAccount ? (
        <SignInForm />
      ) : (
        <NewAccountForm token={token} />
      )}
      {!me && (
        <Anchor component="button" size="sm" onClick={() => setHasAccount(!hasAccount)}>
          {hasAccount ? "I need an account" : "I already have an account"}
        </Anchor>
      )}
    </Page>
  );
}

function AcceptButton({ token, name }: { token: string; name: string }) {
  const accept = useMutation({
    mutationFn: () => send(api.POST("/api/v1/invitations/accept", { body: { token } })),
    onSuccess: () => navigate("/", { replace: true }),
  });
  return (
    <Button loading={accept.isPending} onClick={() => accept.mutate()}>
      Join as {name}
    </Button>
  );
}

function NewAccountForm({ token }: { token: string }) {
  const [name, setName] = useInputState("");
  const [username, setUsername] = useInputState("");
  const [password, setPassword] = useInputState("");
  const create = useMutation({
    ...inForm,
    mutationFn: () => send(api.POST("/api/v1/accounts", { body: { token, name, username, password } })),
    onSuccess(account) {
      queryClient.setQueryData(["me"], account);
      navigate("/", { replace: true });
    },
  });
  return (
    <Form onSubmit={create.mutate} error={create.error}>
      <TextInput
        label="Your name"
        description="Shown in the log beside what you do."
        autoComplete="name"
        required
        autoFocus
        value={name}
        onChange={setName}
      />
      <TextInput
        label="Username"
        autoComplete="username"
        autoCapitalize="none"
        required
        value={username}
        onChange={setUsername}
      />
      <PasswordInput
        label="Password"
        description={`At least ${MIN_PASSWORD_LENGTH} characters.`}
        autoComplete="new-password"
        minLength={MIN_PASSWORD_LENGTH}
        required
        value={password}
        onChange={setPassword}
      />
      <Button type="submit" loading={create.isPending}>
        Create account
      </Button>
    </Form>
  );
}
