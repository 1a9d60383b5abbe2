import { useIsCoordinator } from "@/incident/context";
import { Section } from "@/ui/Section";
import { MapFiles } from "./MapFiles";

export function MapDataSection() {
  return (
    useIsCoordinator() && (
      <Section title="Map data" hint="Kept with the incident, so the map works with no internet.">
        <MapFiles roles={["streets", "elevation", "tiles"]} />
      </Section>
    )
  );
}
