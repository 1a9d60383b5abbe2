import { Text } from "@mantine/core";
import { modals } from "@mantine/modals";

interface Question {
  title: string;
  consequence: string;
  verb: string;
  onConfirm: () => void;
  /** Called when the question goes away, after `onConfirm` if the answer was yes. */
  onClose?: () => void;
}

/** Asks before a step that takes something away. */
export function confirm({ title, consequence, verb, ...answers }: Question) {
  modals.openConfirmModal({
    title,
    children: <Text size="sm">{consequence}</Text>,
    labels: { confirm: verb, cancel: "Cancel" },
    confirmProps: { color: "red" },
    ...answers,
  });
}
