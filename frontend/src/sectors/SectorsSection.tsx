import { Alert, Button, EmptyState, Group } from "@mantine/core";
import { IconPencilPlus, IconPolygon } from "@tabler/icons-react";
import { api, fileBody, type Schemas, send } from "@/api/client";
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
import { type Sector, useSectors } from "./queries";
import { SectorActions } from "./SectorActions";
import { selectSector, useSelectedSector } from "./store";

export function SectorsSection() {
  const query = useSectors();
  const canEdit = useIsCoordinator();
  const selectedId = useSelectedSector((state) => state.id);
  const sectors = query.data?.sectors ?? [];
  const totalM2 = sectors.reduce((sum, sector) => sum + sector.area_m2, 0);

  return (
    <Section
      title="Sectors"
      hint={sectors.length > 0 && `${count(sectors.length, "sector")}, ${area(totalM2)} in all.`}
    >
      {canEdit && <AddSectors sectors={sectors} />}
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
                description="A sector is ground that one team can search in a shift, with edges that they can see: roads, paths, water."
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

function AddSectors({ sectors }: { sectors: Sector[] }) {
  const { refetch } = useSectors();
  const draw = useChange((path, shape: Area) =>
    send(api.POST("/api/v1/incidents/{incident_id}/sectors", { params: { path }, body: { geometry: shape } })),
  );
  const upload = useChange(async (path, file: File) => {
    const params = { path, query: { filename: file.name } };
    const result = await send(
      api.POST("/api/v1/incidents/{incident_id}/sectors/import", { params, ...fileBody(file) }),
    );
    zoomTo((await refetch()).data?.sectors.map((sector) => sector.geometry) ?? []);
    return result;
  });
  const startDrawing = () =>
    startTool({
      kind: "polygon",
      hint: "Click each corner, then the first again. Corners snap to other sectors.",
      snapTo: sectors.map((sector) => sector.geometry),
      onDone: draw.mutate,
    });
  return (
    <>
      <Group gap="xs" grow>
        <Button leftSection={<IconPencilPlus size={16} />} loading={draw.isPending} onClick={startDrawing}>
          Draw a sector
        </Button>
        <UploadButton upload={upload}>Import a file</UploadButton>
      </Group>
      {upload.data && <ImportReport result={upload.data} onClose={upload.reset} />}
    </>
  );
}

function ImportReport({ result, onClose }: { result: Schemas["ImportResult"]; onClose: () => void }) {
  const { sectors, skipped, placed_last_known_point: placed } = result;
  return (
    <Alert
      color={skipped.length > 0 ? "yellow" : "teal"}
      title={`Imported ${count(sectors.length, "sector")}${placed ? " and the last known point" : ""}`}
      withCloseButton
      closeButtonLabel="Close"
      onClose={onClose}
    >
      {skipped.length > 0 && (
        <details>
          <summary>What was left out</summary>
          {skipped.map((reason, index) => (
            <div key={index}>{reason}</div>
          ))}
        </details>
      )}
    </Alert>
  );
}
