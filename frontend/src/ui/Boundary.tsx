import { Alert, Button, Stack } from "@mantine/core";
import { Component, type ReactNode } from "react";

/** Keeps a fault in one part of the screen from taking the rest with it. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError = (error: Error) => ({ error });

  render() {
    if (!this.state.error) return this.props.children;
    return (
      <Alert color="red" title="This part of the screen failed" m="xs">
        <Stack gap="xs" align="start">
          Everything that was saved is safe. The cause: {this.state.error.message}
          <Button variant="default" size="xs" onClick={() => location.reload()}>
            Load the page again
          </Button>
        </Stack>
      </Alert>
    );
  }
}
