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
  const reporting = useSituation("drones") ?? [];
  const drones = reporting.filter((each) => each.task_id === null);
  const teams = reporting.filter((each) => each.task_id !== null);
  return (
    <>
      <Section title="Drones" hint={drones.length === 0 && "No drone has reported a position yet."}>
        <Rows>
          {drones.map((drone) => (
            <PositionRow key={drone.flight_id} drone={drone} />
          ))}
        </Rows>
      </Section>
      {teams.length > 0 && (
        <Section title="Teams sharing their position">
          <Rows>
            {teams.map((team) => (
              <PositionRow key={team.flight_id} drone={team} />
            ))}
          </Rows>
        </Section>
      )}
    </>
  );
}

function PositionRow({ drone }: { drone: Drone }) {
  const { ageS, isOld } = useAge(drone);
  const { name, advice } = drone;
  return (
    <Row
      title={name}
      detail={
        isOld
          ? "Its position is old. It may be somewhere else by now."
          : drone.task_id === null && `${distance(drone.height_m)} up. ${advice?.message ?? ""}`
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
