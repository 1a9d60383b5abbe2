import { Button, type ButtonProps } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";

/** A button that fetches a file. A refusal is shown as a notification. */
export function DownloadButton({ download, ...button }: ButtonProps & { download: () => Promise<void> }) {
  const { mutate, isPending } = useMutation({ mutationFn: download });
  return (
    <Button
      variant="default"
      leftSection={<IconDownload size={16} />}
      loading={isPending}
      onClick={() => mutate()}
      {...button}
    />
  );
}
