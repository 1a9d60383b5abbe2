import { Alert, Stack } from "@mantine/core";
import type { ReactNode } from "react";

/** On a long form, the reason is far above the button that was pressed. */
const bringIntoView = (alert: HTMLElement | null) => alert?.scrollIntoView({ block: "nearest" });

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
          <Alert ref={bringIntoView} color="red" p="xs">
            {error.message}
          </Alert>
        )}
        {children}
      </Stack>
    </form>
  );
}
