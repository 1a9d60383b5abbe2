import { Button, Group, Stack } from "@mantine/core";
import { IconPlus, IconTrash } from "@tabler/icons-react";
import { type ReactNode, useRef, useState } from "react";
import { NumberField } from "@/ui/NumberField";
import { ChoosableRow, Rows } from "@/ui/Rows";
import type { Unit } from "./drafts";

const MOST_UNITS = 10;

interface Props<T> {
  noun: "Drone" | "Team";
  groups: T[];
  onChange: (groups: T[]) => void;
  summary: (group: T) => string;
  /** The fields of one group. `howMany` is the field for its size. */
  children: (group: T, change: (part: Partial<T>) => void, howMany: ReactNode) => ReactNode;
}

/** Up to ten drones or teams. Those that are alike share one set of fields. */
export function Units<T extends Unit & { name?: string | null }>({
  noun,
  groups,
  onChange,
  summary,
  children,
}: Props<T>) {
  const [opened, setOpened] = useState(0);
  const foot = useRef<HTMLDivElement>(null);
  // The form cannot check the fields of a closed group, so they are checked before it closes.
  const mayClose = () => foot.current?.closest("form")?.reportValidity();
  const sizeOf = (some: T[]) => some.reduce((sum, { count = 1 }) => sum + count, 0);
  const spare = MOST_UNITS - sizeOf(groups);

  function fields(group: T, index: number) {
    const change = (part: Partial<T>) => onChange(groups.with(index, { ...group, ...part }));
    const howMany = (
      <NumberField
        label={`${noun}s`}
        required
        allowDecimal={false}
        min={1}
        max={(group.count ?? 1) + spare}
        value={group.count}
        onChange={(count) => onChange(groups.with(index, { ...group, count }))}
      />
    );
    return children(group, change, howMany);
  }

  function titleOf({ name, count = 1 }: T, index: number) {
    const first = sizeOf(groups.slice(0, index)) + 1;
    return name ?? (count > 1 ? `${noun}s ${first} to ${first + count - 1}` : `${noun} ${first}`);
  }

  const last = groups.at(-1);
  const add = last && spare > 0 && (
    <Button
      variant="subtle"
      size="compact-sm"
      px={4}
      leftSection={<IconPlus size={14} />}
      onClick={() => {
        if (!mayClose()) return;
        onChange([...groups, { ...last, count: 1, name: null, flight_id: null }]);
        setOpened(groups.length);
      }}
    >
      Add a different {noun.toLowerCase()}
    </Button>
  );
  return (
    <>
      {groups.length === 1 ? (
        last && fields(last, 0)
      ) : (
        <Rows>
          {groups.map((group, index) => (
            <ChoosableRow
              key={index}
              title={titleOf(group, index)}
              aside={summary(group)}
              selected={index === opened}
              onClick={() => mayClose() && setOpened(index === opened ? -1 : index)}
            >
              <Stack gap="sm">
                {fields(group, index)}
                <Group>
                  <Button
                    variant="default"
                    size="xs"
                    leftSection={<IconTrash size={14} />}
                    onClick={() => onChange(groups.toSpliced(index, 1))}
                  >
                    Remove {titleOf(group, index)}
                  </Button>
                </Group>
              </Stack>
            </ChoosableRow>
          ))}
        </Rows>
      )}
      <Group ref={foot}>{add}</Group>
    </>
  );
}
