import { useIncident, useIsCoordinator } from "@/incident/context";
import { MapFiles } from "@/mapdata/MapFiles";
import { Section } from "@/ui/Section";

export function TerrainSection() {
  const { last_known_point: lastKnown, map_files: files } = useIncident();
  if (!useIsCoordinator() || !lastKnown) return null;
  const hint = files.some((file) => file.role === "elevation")
    ? "New drone routes hold their height above the ground."
    : "Unknown. Until there is an elevation file, drone routes do not climb for hills.";
  return (
    <Section title="Height of the ground" hint={hint}>
      <MapFiles roles={["elevation"]} />
    </Section>
  );
}
