import { Text } from "@mantine/core";
import { useIncident } from "@/incident/context";
import classes from "@/map/map.module.css";
import { dateAndTime } from "@/ui/format";
import { useReplayed } from "./store";

/** Says on the map itself that it is not the present one. */
export function ReplayNotice() {
  const zone = useIncident().time_zone;
  const entry = useReplayed();
  return (
    entry && (
      <Text className={classes.toolBar} size="sm" fw={600} px="md" role="status">
        Replay: the map as it stood on {dateAndTime(entry.received_at, zone)}
      </Text>
    )
  );
}
