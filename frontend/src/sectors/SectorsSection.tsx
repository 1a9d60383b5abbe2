import { Button, EmptyState, Group } from "@mantine/core";
import { IconPencilPlus, IconPolygon } from "@tabler/icons-react";
import type { ComponentProps } from "react";
import { api, fileBody, send } from "@/api/client";
import { useChange, useIsCoordinator } from "@/incident/context";
import type { Area } from "@/map/geometry";
import { zoomTo } from "@/map/store";
import { startTool } from "@/map/tools/store";
import { area, count } from "@/ui/format";
import { Loaded } from "@/ui/Loaded";
import { ChoosableRow, Rows } from "@/ui/Rows";
import { Section } from "@/ui/Section";
import { UploadButton } from "@/ui/UploadButton";
import { Faults } from "./Faults";
import { ImportPreview } from "./ImportPreview";
import { ProposeSectors } from "./ProposeSectors";
import { type Sector, useSectors } from "./queries";
import { SectorActions } from "./SectorActions";
import { StartAgainButton } from "./StartAgainButton";
import { selectSector, useSelectedSector } from "./store";

export function SectorsSection() {
  const query = useSectors();
  const canEdit = useIsCoordinator();
  const selectedId = useSelectedSector((state) => state.id);
  const sectors = query.data?.sectors ?? [];
  const totalM2 = sectors.reduce((sum, sector) => sum + sector.area_m2, 0);
  const upload = useChange(
    (path, file: File) => {
      const params = { path, query: { filename: file.name } };
      return send(api.POST("/api/v1/incidents/{incident_id}/sectors/import/preview", { params, ...fileBody(file) }));
    },
    { onSuccess: ({ areas }) => zoomTo(areas.map((found) => found.geometry)) },
  );

  if (upload.isSuccess) return <ImportPreview file={upload.variables} preview={upload.data} onDone={upload.reset} />;
  return (
    <Section
      title="Sectors"
      hint={sectors.length > 0 && `${count(sectors.length, "sector")}, ${area(totalM2)} in all.`}
      action={canEdit && sectors.length > 1 && <StartAgainButton sectors={sectors} />}
    >
      {canEdit && <AddSectors sectors={sectors} upload={upload} />}
      <Loaded query={query}>
        {({ faults }) => (
          <>
            <Faults faults={faults} />
            {sectors.length === 0 && (
              <EmptyState
                mt="lg"
                size="sm"
                icon={<IconPolygon />}
                title="No sectors yet"
                description="A sector is ground that one team can search in a shift, with edges that they can see: roads, paths, water. Import reads GeoJSON, CalTopo, KML, KMZ, GPX, zipped shapefiles and GeoPackage."
              />
            )}
            <Rows>
              {sectors.map((sector) => (
                <ChoosableRow
                  key={sector.id}
                  title={sector.name}
                  aside={area(sector.area_m2)}
                  selected={sector.id === selectedId}
                  onClick={() => selectSector(sector.id === selectedId ? null : sector.id)}
                >
                  <SectorActions sector={sector} others={sectors.filter((other) => other !== sector)} />
                </ChoosableRow>
              ))}
            </Rows>
          </>
        )}
      </Loaded>
    </Section>
  );
}

function AddSectors({ sectors, upload }: { sectors: Sector[]; upload: ComponentProps<typeof UploadButton>["upload"] }) {
  const draw = useChange((path, shape: Area) =>
    send(api.POST("/api/v1/incidents/{incident_id}/sectors", { params: { path }, body: { geometry: shape } })),
  );
  const startDrawing = () =>
    startTool({
      kind: "polygon",
      hint: "Click each corner, then the first again. Corners snap to other sectors.",
      snapTo: sectors.map((sector) => sector.geometry),
      onDone: draw.mutate,
    });
  return (
    <>
      <ProposeSectors isFirst={sectors.length === 0} />
      <Group gap="xs" grow>
        <Button
          variant="default"
          leftSection={<IconPencilPlus size={16} />}
          loading={draw.isPending}
          onClick={startDrawing}
        >
          Draw a sector
        </Button>
        <UploadButton upload={upload}>Import a file</UploadButton>
      </Group>
    </>
  );
}
