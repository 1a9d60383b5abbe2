import { Button, NativeSelect, SegmentedControl, Textarea, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { IconLine } from "@tabler/icons-react";
import type { LineString } from "geojson";
import { useState } from "react";
import { inForm } from "@/api/client";
import { useChange } from "@/incident/context";
import { startTool } from "@/map/tools/store";
import { usePlans } from "@/plan/queries";
import { useSectors } from "@/sectors/queries";
import { selectSector, useSelectedSector } from "@/sectors/store";
import { useSketchOf } from "@/sketch/store";
import { Form } from "@/ui/Form";
import { area, distance } from "@/ui/format";
import { NumberField } from "@/ui/NumberField";
import { Section, SectionButton } from "@/ui/Section";
import { assign, selectTask, useFreeResources } from "./queries";

type Kind = "Sector" | "Line" | "Planned route";

export function NewTaskSection({ onDone }: { onDone: () => void }) {
  const free = useFreeResources();
  const sectors = useSectors().data?.sectors ?? [];
  const routes = (usePlans().data ?? [])
    .filter((plan) => plan.final)
    .flatMap((plan) => plan.routes.map((route) => ({ plan, route, value: `${plan.id} ${route.number}` })));
  const [resourceId, setResourceId] = useInputState(String(free[0]?.id));
  const [kind, setKind] = useState<Kind>(sectors.length > 0 ? "Sector" : "Line");
  const sectorId = useSelectedSector((state) => state.id);
  const [line, setLine] = useState<LineString>();
  const [name, setName] = useInputState("");
  const [routeValue, setRouteValue] = useInputState("");
  const [hours, setHours] = useState<number>();
  const [instructions, setInstructions] = useInputState("");

  const chosen = routes.find(({ value }) => value === routeValue);
  const drawn = { Sector: undefined, Line: line, "Planned route": chosen?.route.line }[kind];
  useSketchOf(drawn);

  const ground = {
    Sector: { sector_id: sectorId },
    Line: { line, name: name.trim() || null },
    "Planned route": { plan_id: chosen?.plan.id, route_number: chosen?.route.number },
  }[kind];
  const give = useChange((path) => assign(path, { resource_id: Number(resourceId), hours, instructions, ...ground }), {
    ...inForm,
    onSuccess([task]) {
      selectTask(task?.id ?? null);
      onDone();
    },
  });
  const startDrawing = () =>
    startTool({ kind: "line", hint: "Click along the line to search, then press Finish.", onDone: setLine });
  const required = { required: true, withAsterisk: false };

  return (
    <Section title="New task" action={<SectionButton onClick={onDone}>Cancel</SectionButton>}>
      <Form onSubmit={give.mutate} error={give.error}>
        <NativeSelect
          label="Resource"
          {...required}
          autoFocus
          data={[
            { value: "", label: "Choose a resource" },
            ...free.map(({ id, name }) => ({ value: String(id), label: name })),
          ]}
          value={resourceId}
          onChange={setResourceId}
        />
        <SegmentedControl<Kind>
          aria-label="What to search"
          data={[
            { value: "Sector", label: "A sector", disabled: sectors.length === 0 },
            { value: "Line", label: "A line" },
            { value: "Planned route", label: "A planned route", disabled: routes.length === 0 },
          ]}
          value={kind}
          onChange={setKind}
        />
        {kind === "Sector" && (
          <NativeSelect
            label="Sector"
            {...required}
            data={[
              { value: "", label: "Choose one, or click it on the map" },
              ...sectors.map(({ id, name, area_m2 }) => ({ value: String(id), label: `${name} (${area(area_m2)})` })),
            ]}
            value={sectorId ?? ""}
            onChange={(event) => selectSector(Number(event.target.value) || null)}
          />
        )}
        {kind === "Line" && (
          <>
            <Button variant="default" leftSection={<IconLine size={16} />} onClick={startDrawing}>
              {line ? "Draw the line again" : "Draw the line"}
            </Button>
            <TextInput label="Name" placeholder="Optional: the stream below the mill" value={name} onChange={setName} />
          </>
        )}
        {kind === "Planned route" && (
          <NativeSelect
            label="Route"
            {...required}
            data={[
              { value: "", label: "Choose a route" },
              ...routes.map(({ plan, route, value }) => ({
                value,
                label: `Plan ${plan.number}, ${route.name} (${distance(route.length_m)}${plan.stale ? ", out of date" : ""})`,
              })),
            ]}
            value={routeValue}
            onChange={setRouteValue}
          />
        )}
        <NumberField
          label="Hours until it is overdue"
          placeholder={kind === "Sector" ? "3" : "The time it takes, and half an hour"}
          min={0.05}
          max={72}
          value={hours}
          onChange={setHours}
        />
        <Textarea
          label="Instructions"
          placeholder="Hazards, radio channel, where to start"
          autosize
          minRows={2}
          value={instructions}
          onChange={setInstructions}
        />
        <Button type="submit" loading={give.isPending} disabled={kind === "Line" && !line}>
          Assign
        </Button>
      </Form>
    </Section>
  );
}
