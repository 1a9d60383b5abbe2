import { Modal, type ModalProps } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { ReactNode } from "react";

interface Props {
  title: string;
  size?: ModalProps["size"];
  trigger: (open: () => void) => ReactNode;
  children: (close: () => void) => ReactNode;
}

/** A control and the dialog that it opens. The content starts afresh each time. */
export function Dialog({ title, size, trigger, children }: Props) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      {trigger(open)}
      <Modal title={title} size={size} opened={opened} onClose={close} closeOnClickOutside={false}>
        {children(close)}
      </Modal>
    </>
  );
}
