import { Text } from "@mantine/core";
import { modals } from "@mantine/modals";

interface Question {
  title: string;
  consequence: string;
  verb: string;
  onConfirm: () => void;
}

/** Asks before a step that takes something away. */
export function confirm({ title, consequence, verb, onConfirm }: Question) {
  modals.openConfirmModal({
    title,
    children: <Text size="sm">{consequence}</Text>,
    labels: { confirm: verb, cancel: "Cancel" },
    confirmProps: { color: "red" },
    onConfirm,
  });
}
