import { Alert, Box, Button, Group, Paper, Progress, Text } from "@mantine/core";
import { useIsCoordinator } from "@/incident/context";
import { isUnfinished, type Job, useCancelJob, useJobs } from "./queries";

/** Progress of the jobs under way, and the reason if the latest one failed. */
export function JobStatus({ kinds, title }: { kinds: Job["kind"][]; title: string }) {
  const jobs = useJobs(kinds);
  const cancel = useCancelJob();
  const canCancel = useIsCoordinator();
  return (
    <>
      {jobs.filter(isUnfinished).map((job) => (
        <Paper key={job.id} bg="var(--spana-surface)" p="sm">
          <Group wrap="nowrap" gap="sm">
            <Box flex={1} miw={0}>
              <Text size="sm" mb={6}>
                {job.message}
              </Text>
              <Progress value={100 * job.progress} aria-label={title} />
            </Box>
            {canCancel && (
              <Button variant="default" size="xs" onClick={() => cancel.mutate(job)}>
                Cancel
              </Button>
            )}
          </Group>
        </Paper>
      ))}
      {jobs[0]?.state === "failed" && (
        <Alert color="red" title={`${title} failed`}>
          {jobs[0].message}
        </Alert>
      )}
    </>
  );
}
