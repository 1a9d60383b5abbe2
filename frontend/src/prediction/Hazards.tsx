import { Title } from "@mantine/core";
import { IconFocusCentered } from "@tabler/icons-react";
import type { Schemas } from "@/api/client";
import { point } from "@/map/geometry";
import { zoomTo } from "@/map/store";
import { Fold } from "@/ui/Fold";
import { distance, position, words } from "@/ui/format";
import { IconButton } from "@/ui/IconButton";
import { Row, Rows } from "@/ui/Rows";

type Hazard = Schemas["Hazard"];

const ALWAYS_SHOWN = 3;

/** Water and railways near the last known point, under their numbers on the map. */
export function Hazards({ hazards }: { hazards: Hazard[] }) {
  if (hazards.length === 0) return null;
  const rows = hazards.map(({ name, kind, place, distance_m }, index) => {
    const title = `${index + 1}. ${name ? `${name} (${words(kind)})` : `Unnamed ${words(kind)}`}`;
    return (
      <Row key={index} title={title} detail={`${distance(distance_m)} away, at ${position(place)}`}>
        <IconButton label={`Show ${title}`} icon={IconFocusCentered} onClick={() => zoomTo([point(place)], 16)} />
      </Row>
    );
  });
  return (
    <section aria-label="Check first">
      <Title order={3} my={6}>
        Check first: water and railways
      </Title>
      <Rows>{rows.slice(0, ALWAYS_SHOWN)}</Rows>
      {rows.length > ALWAYS_SHOWN && (
        <Fold title={`${rows.length - ALWAYS_SHOWN} more, farther away`}>
          <Rows>{rows.slice(ALWAYS_SHOWN)}</Rows>
        </Fold>
      )}
    </section>
  );
}
