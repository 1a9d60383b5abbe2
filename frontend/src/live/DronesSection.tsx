import { Badge } from "@mantine/core";
import { IconFocusCentered } from "@tabler/icons-react";
import { point } from "@/map/geometry";
import { zoomTo } from "@/map/store";
import { distance, duration, words } from "@/ui/format";
import { IconButton } from "@/ui/IconButton";
import { Row, Rows } from "@/ui/Rows";
import { Section } from "@/ui/Section";
import { type Drone, useAge } from "./age";
import { useSituation } from "./store";

export function DronesSection() {
  const drones = useSituation("drones") ?? [];
  return (
    <Section title="Drones" hint={drones.length === 0 && "No drone has reported a position yet."}>
      <Rows>
        {drones.map((drone) => (
          <DroneRow key={drone.flight_id} drone={drone} />
        ))}
      </Rows>
    </Section>
  );
}

function DroneRow({ drone }: { drone: Drone }) {
  const { ageS, isOld } = useAge(drone);
  const { name, advice } = drone;
  return (
    <Row
      title={name}
      detail={
        isOld
          ? "Its position is old. It may be somewhere else by now."
          : `${distance(drone.height_m)} up. ${advice?.message ?? ""}`
      }
    >
      {isOld ? (
        <Badge color="yellow">Silent for {duration(ageS)}</Badge>
      ) : (
        advice && <Badge color={advice.mode === "home_in" ? "teal" : undefined}>Advised: {words(advice.mode)}</Badge>
      )}
      <IconButton label={`Show ${name}`} icon={IconFocusCentered} onClick={() => zoomTo([point(drone.place)])} />
    </Row>
  );
}
