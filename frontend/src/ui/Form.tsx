import { Alert, Stack } from "@mantine/core";
import type { ReactNode } from "react";

/** A ref for what may appear far from the button that was pressed, such as a long form's error. */
export const bringIntoView = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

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
