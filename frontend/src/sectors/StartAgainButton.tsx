import { useChange } from "@/incident/context";
import { retract } from "@/log/queries";
import { useRounds } from "@/ratings/queries";
import { useTasks } from "@/tasks/queries";
import { confirm } from "@/ui/confirm";
import { SectionButton } from "@/ui/Section";
import type { Sector } from "./queries";

/** Takes back a whole proposal or import, until work has been done on its sectors. */
export function StartAgainButton({ sectors }: { sectors: Sector[] }) {
  const isUnrated = useRounds().data?.length === 0;
  const isUntasked = useTasks().data?.every((task) => task.sector_id === null);
  const clear = useChange(async (path) => {
    for (const sector of sectors) await retract(path, sector.revision);
  });
  const ask = () =>
    confirm({
      title: `Delete all ${sectors.length} sectors?`,
      consequence: "You can then propose, draw or import others. The log can bring each one back.",
      verb: "Delete them",
      onConfirm: clear.mutate,
    });
  return (
    isUnrated &&
    isUntasked && (
      <SectionButton loading={clear.isPending} onClick={ask}>
        Start again
      </SectionButton>
    )
  );
}
