import { Button, NativeSelect, Text, Textarea } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";
import { api, inForm, type Schemas, send } from "@/api/client";
import { type IncidentPath, useChange, useIncident } from "@/incident/context";
import { useSelectedSector } from "@/sectors/store";
import { EditForm } from "@/ui/EditForm";
import { Form } from "@/ui/Form";
import { percent } from "@/ui/format";
import { TimeField } from "@/ui/TimeField";
import { PodField } from "./PodField";

export function SearchForm({ sectors, onDone }: { sectors: Schemas["SectorOdds"][]; onDone: () => void }) {
  const zone = useIncident().time_zone;
  const [sectorId, setSectorId] = useInputState(String(useSelectedSector((state) => state.id) ?? ""));
  const [podPercent, setPodPercent] = useState<number>();
  const [searchedAt, setSearchedAt] = useState<string | null>(null);
  const [note, setNote] = useInputState("");
  const record = useChange(
    (path) => {
      const body = { sector_id: Number(sectorId), pod: Number(podPercent) / 100, searched_at: searchedAt, note };
      return send(api.POST("/api/v1/incidents/{incident_id}/searches", { params: { path }, body }));
    },
    { ...inForm, onSuccess: onDone },
  );
  const options = sectors.map((sector) => ({ value: String(sector.sector_id), label: sector.name }));
  return (
    <Form onSubmit={record.mutate} error={record.error}>
      <Text size="sm" c="dimmed">
        For a search that had no task here, and found nobody. If only part of it was covered, split it first.
      </Text>
      <NativeSelect
        label="Sector"
        required
        withAsterisk={false}
        data-autofocus
        data={[{ value: "", label: "Choose a sector" }, ...options]}
        value={sectorId}
        onChange={setSectorId}
      />
      <PodField value={podPercent} onChange={setPodPercent} />
      <TimeField label="Searched at, if not just now" timeZone={zone} defaultValue={null} onChange={setSearchedAt} />
      <Textarea label="Note" placeholder="Who searched, and how" autosize minRows={2} value={note} onChange={setNote} />
      <Button type="submit" loading={record.isPending}>
        Record
      </Button>
    </Form>
  );
}

/** The corrected POD replaces the first one. It is not a second search. */
export function SearchCorrection({ search, onDone }: { search: Schemas["SearchRead"]; onDone: () => void }) {
  const [podPercent, setPodPercent] = useState<number | undefined>(Math.round(100 * search.pod));
  const [note, setNote] = useInputState(search.note);
  const save = (path: IncidentPath, revision: number) =>
    send(
      api.PUT("/api/v1/incidents/{incident_id}/searches/{revision}", {
        params: { path: { ...path, revision } },
        body: { pod: Number(podPercent) / 100, note },
      }),
    );
  return (
    <EditForm version={search.revision} save={save} theirs={`POD ${percent(search.pod, 0)}`} onDone={onDone}>
      <PodField value={podPercent} onChange={setPodPercent} />
      <Textarea label="Note" autosize minRows={2} value={note} onChange={setNote} />
    </EditForm>
  );
}
