import { Alert, Stack } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  onSubmit: () => void;
  /** Why the server refused the last attempt. */
  error?: Error | null;
  children: ReactNode;
}

export function Form({ onSubmit, error, children }: Props) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <Stack gap="sm">
        {error && (
          <Alert color="red" p="xs">
            {error.message}
          </Alert>
        )}
        {children}
      </Stack>
    </form>
  );
}
