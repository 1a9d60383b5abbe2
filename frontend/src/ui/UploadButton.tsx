import { Button, type ButtonProps, FileButton } from "@mantine/core";
import { IconUpload } from "@tabler/icons-react";
import { useRef } from "react";

interface Props extends ButtonProps {
  upload: { mutate: (file: File) => void; isPending: boolean };
}

export function UploadButton({ upload, ...button }: Props) {
  const reset = useRef<() => void>(null);
  const choose = (file: File | null) => {
    if (file) upload.mutate(file);
    // Otherwise choosing the same file again, once it is corrected, would do nothing.
    reset.current?.();
  };
  return (
    <FileButton onChange={choose} resetRef={reset}>
      {(opener) => (
        <Button
          variant="default"
          leftSection={<IconUpload size={16} />}
          loading={upload.isPending}
          {...opener}
          {...button}
        />
      )}
    </FileButton>
  );
}
