import { Alert, Button, Group, Stack, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { hasStatus, inForm } from "@/api/client";
import { type IncidentPath, useChange } from "@/incident/context";
import { Form } from "./Form";

interface Props<Version> {
  /** What is being edited, as it stands now. Usually a revision. */
  version: Version;
  /** Sends the edit with the version that the user has seen. The server refuses it if that is not the latest. */
  save: (path: IncidentPath, seen: Version) => Promise<unknown>;
  /** The saved state in words, shown if someone else has got in first. */
  theirs: ReactNode;
  verb?: string;
  disabled?: boolean;
  /** For a form that is always on show. Until it is edited it has no buttons, and follows `version`. */
  untouched?: boolean;
  onDone?: () => void;
  children: ReactNode;
}

/** A form for something that a colleague may be editing too. Their change is replaced only once it has been shown. */
export function EditForm<Version>({
  version,
  save,
  theirs,
  verb = "Save",
  disabled,
  untouched,
  onDone,
  children,
}: Props<Version>) {
  const [first, setFirst] = useState(version);
  if (untouched && first !== version) setFirst(version);
  const change = useChange(save, { ...inForm, onSuccess: onDone });
  const clash = hasStatus(change.error, 409) && JSON.stringify(version) !== JSON.stringify(first);
  return (
    <Form onSubmit={() => change.mutate(clash ? version : first)}>
      {children}
      {change.error && (
        <Alert color={clash ? "yellow" : "red"} title={clash && "Someone else got in first"} p="sm">
          <Stack gap="xs">
            {change.error.message}
            {clash && (
              <Text size="sm" style={{ whiteSpace: "pre-line" }}>
                <b>Saved now:</b> {theirs}
              </Text>
            )}
          </Stack>
        </Alert>
      )}
      {!untouched && (
        <Group gap="xs" grow>
          <Button type="submit" loading={change.isPending} disabled={disabled}>
            {clash ? "Replace with mine" : verb}
          </Button>
          {onDone && (
            <Button variant="default" onClick={onDone}>
              {clash ? "Keep theirs" : "Cancel"}
            </Button>
          )}
        </Group>
      )}
    </Form>
  );
}
