import { Button, PasswordInput, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { api, inForm, queryClient, send } from "@/api/client";
import { Form } from "@/ui/Form";
import { Page } from "@/ui/Page";

export function SignInForm() {
  const [username, setUsername] = useInputState("");
  const [password, setPassword] = useInputState("");
  const signIn = useMutation({
    ...inForm,
    mutationFn: () => send(api.POST("/api/v1/sign-in", { body: { username, password } })),
    onSuccess(account) {
      queryClient.removeQueries({ queryKey: ["incidents"] });
      queryClient.setQueryData(["me"], account);
    },
  });
  return (
    <Form onSubmit={signIn.mutate} error={signIn.error}>
      <TextInput
        label="Username"
        autoComplete="username"
        autoCapitalize="none"
        required
        autoFocus
        value={username}
        onChange={setUsername}
      />
      <PasswordInput
        label="Password"
        autoComplete="current-password"
        required
        value={password}
        onChange={setPassword}
      />
      <Button type="submit" loading={signIn.isPending}>
        Sign in
      </Button>
    </Form>
  );
}

export function SignInPage() {
  return (
    <Page title="Sign in" lead="Plan and follow the search for a missing person.">
      <SignInForm />
      <Text size="sm" c="dimmed">
        No account? Ask the incident's coordinator for an invitation link. On a new install, open the link that the
        server printed when it started.
      </Text>
    </Page>
  );
}
