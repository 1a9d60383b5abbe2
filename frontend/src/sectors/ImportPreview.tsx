import { Alert, Button, Checkbox, Stack, Text } from "@mantine/core";
import { useMemo, useState } from "react";
import { api, fileBody, inForm, type Schemas, send } from "@/api/client";
import { useChange } from "@/incident/context";
import { feature } from "@/map/geometry";
import { useSketch } from "@/sketch/store";
import { Form } from "@/ui/Form";
import { area, count, position } from "@/ui/format";
import { Row, Rows } from "@/ui/Rows";
import { Section, SectionButton } from "@/ui/Section";

const FEW = 5;

interface Props {
  file: File;
  preview: Schemas["ImportPreview"];
  onDone: () => void;
}

/** What a file would bring, on the map and as a list to pick from, and what it would not. */
export function ImportPreview({ file, preview: { areas, skipped, last_known_point: lastKnown }, onDone }: Props) {
  const all = areas.map(({ index }) => index);
  const [pick, setPick] = useState(all);
  useSketch(
    useMemo(
      () => areas.map(({ index, name, geometry }) => feature(geometry, { name, leftOut: !pick.includes(index) })),
      [areas, pick],
    ),
  );
  const pickedAll = pick.length === all.length;
  const bringIn = useChange(
    (path) => {
      const params = { path, query: { filename: file.name, pick: pickedAll ? undefined : pick } };
      return send(api.POST("/api/v1/incidents/{incident_id}/sectors/import", { params, ...fileBody(file) }));
    },
    { ...inForm, onSuccess: onDone },
  );
  return (
    <Section
      title="Import preview"
      hint={`${count(areas.length, "area")} of ${file.name} can come in. Nothing is saved yet.`}
      action={<SectionButton onClick={onDone}>Cancel</SectionButton>}
    >
      <Form onSubmit={bringIn.mutate} error={bringIn.error}>
        {lastKnown && <Text size="sm">Its marker at {position(lastKnown)} becomes the last known point.</Text>}
        {skipped.length > 0 && (
          <Alert color="yellow" p="xs">
            <details open={skipped.length <= FEW || areas.length === 0}>
              <Text component="summary" inherit fw={600} style={{ cursor: "pointer" }}>
                {skipped.length} skipped, and why
              </Text>
              <Stack gap={4} mt={4}>
                {skipped.map((reason, index) => (
                  <div key={index}>{reason}</div>
                ))}
              </Stack>
            </details>
          </Alert>
        )}
        <Button type="submit" disabled={pick.length === 0} loading={bringIn.isPending}>
          Import {count(pick.length, "sector")}
        </Button>
        {areas.length > FEW && (
          <Checkbox ml={13} label="All of them" checked={pickedAll} onChange={() => setPick(pickedAll ? [] : all)} />
        )}
        <Rows>
          {areas.map(({ index, name, area_m2 }) => (
            <Row
              key={index}
              title={
                <Checkbox
                  label={name || "No name"}
                  checked={pick.includes(index)}
                  onChange={({ target }) =>
                    setPick(target.checked ? [...pick, index] : pick.filter((n) => n !== index))
                  }
                />
              }
            >
              <Text size="sm" c="dimmed" flex="none">
                {area(area_m2)}
              </Text>
            </Row>
          ))}
        </Rows>
      </Form>
    </Section>
  );
}
