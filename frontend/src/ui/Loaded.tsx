import { Alert, Button, Skeleton, Stack } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

/** Shows a query's data, a placeholder while it loads, or why it failed. Data already loaded outlives a failure. */
export function Loaded<T>({ query, children }: { query: UseQueryResult<T>; children: (data: T) => ReactNode }) {
  if (query.data !== undefined) return children(query.data);
  if (query.error) {
    return (
      <Alert color="red" title="This could not be loaded">
        <Stack gap="xs" align="start">
          {query.error.message}
          <Button variant="default" size="xs" onClick={() => void query.refetch()}>
            Try again
          </Button>
        </Stack>
      </Alert>
    );
  }
  return (
    <Stack gap="xs" role="status" aria-label="Loading">
      <Skeleton h={20} w="45%" animate={false} />
      <Skeleton h={64} animate={false} />
    </Stack>
  );
}
