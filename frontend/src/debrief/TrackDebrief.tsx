import { Alert, Input, NativeSelect, RangeSlider, Text } from "@mantine/core";
import type { Feature } from "geojson";
import { useMemo, useState } from "react";
import { api, fileBody, inForm, type Schemas, send } from "@/api/client";
import { type IncidentPath, useChange, useIncident } from "@/incident/context";
import { feature } from "@/map/geometry";
import { zoomTo } from "@/map/store";
import { useSketch } from "@/sketch/store";
import type { Task } from "@/tasks/queries";
import { EditForm } from "@/ui/EditForm";
import { Figure, Figures } from "@/ui/Figures";
import { count, dateAndTime, distance } from "@/ui/format";
import { UploadButton } from "@/ui/UploadButton";

type Track = Schemas["TrackPreview"];

/** One track of the file, and the first and last of its sample points that are kept. */
interface Choice {
  track: Track;
  kept: [number, number];
}

/** The track in stretches that earn credit and stretches that do not. */
function stretches({ track: { points, searching }, kept: [first, last] }: Choice): Feature[] {
  const runs: { leftOut: boolean; coordinates: number[][] }[] = [];
  points.forEach((point, index) => {
    const leftOut = !searching[index] || index < first || index >= last;
    runs.at(-1)?.coordinates.push(point);
    if (runs.at(-1)?.leftOut !== leftOut) runs.push({ leftOut, coordinates: [point] });
  });
  return runs
    .filter(({ coordinates }) => coordinates.length > 1)
    .map(({ leftOut, coordinates }) => feature({ type: "LineString", coordinates }, { leftOut }));
}

const searchedM = ({ track: { searched_so_far_m: soFar }, kept: [first, last] }: Choice) =>
  (soFar[last] ?? 0) - (soFar[first] ?? 0);

export function TrackDebrief({ task, onDone }: { task: Task; onDone: () => void }) {
  const [choice, setChoice] = useState<Choice>();
  useSketch(useMemo(() => (choice ? stretches(choice) : []), [choice]));

  function choose(track?: Track) {
    setChoice(track && { track, kept: [0, track.points.length - 1] });
    if (track) zoomTo([{ type: "MultiPoint", coordinates: track.points }], 16);
  }
  const upload = useChange(
    (path, file: File) => {
      choose();
      return send(
        api.POST("/api/v1/incidents/{incident_id}/tasks/{task_id}/debrief/track/preview", {
          params: { path: { ...path, task_id: task.id }, query: { filename: file.name } },
          ...fileBody(file),
        }),
      );
    },
    { ...inForm, onSuccess: (tracks) => choose(tracks.toSorted((a, b) => b.searched_m - a.searched_m)[0]) },
  );
  const { variables: file, data: tracks = [] } = upload;

  async function save(path: IncidentPath, replaces?: number) {
    if (!file || !choice) return;
    const [first, last] = choice.kept.map((index) => choice.track.indices[index]);
    const query = { filename: file.name, track: choice.track.index, first, last, replaces };
    await send(
      api.POST("/api/v1/incidents/{incident_id}/tasks/{task_id}/debrief/track", {
        params: { path: { ...path, task_id: task.id }, query },
        ...fileBody(file),
      }),
    );
  }
  return (
    <EditForm
      version={task.debrief?.revision}
      save={save}
      theirs={task.debrief?.summary}
      verb="Save the debrief"
      disabled={!choice}
      onDone={onDone}
    >
      <Text size="sm">
        A GPX file, a flight log in CSV or a MAVLink .tlog. Only the ground that they passed earns credit: travel,
        standing still and gaps earn none.
      </Text>
      <UploadButton upload={upload}>{choice ? file?.name : "Choose the file"}</UploadButton>
      {upload.error && (
        <Alert color="red" p="xs">
          {upload.error.message}
        </Alert>
      )}
      {choice && tracks.length > 1 && (
        <NativeSelect
          label="Track"
          data={tracks.map(({ index, name, searched_m }) => ({
            value: String(index),
            label: `${name || `Track ${index + 1}`} (${distance(searched_m)})`,
          }))}
          value={choice.track.index}
          onChange={(event) => choose(tracks[Number(event.target.value)])}
        />
      )}
      {choice && <Trimmer task={task} choice={choice} onChange={setChoice} />}
    </EditForm>
  );
}

function Trimmer({ task, choice, onChange }: { task: Task; choice: Choice; onChange: (choice: Choice) => void }) {
  const zone = useIncident().time_zone;
  const { track, kept } = choice;
  const timeAt = (index: number) => dateAndTime(track.times[index] ?? 0, zone);
  const endedBefore = Date.parse(track.times[kept[1]] ?? "") < Date.parse(task.assigned_at);
  return (
    <>
      <Input.Wrapper label="Trim" labelElement="div" description="Drag the ends to where the search began and ended.">
        <RangeSlider
          mt="sm"
          mb="xs"
          thumbSize={24}
          thumbFromLabel="Start of the search"
          thumbToLabel="End of the search"
          label={timeAt}
          max={track.points.length - 1}
          minRange={1}
          value={kept}
          onChange={(range) => onChange({ track, kept: range })}
        />
      </Input.Wrapper>
      <Figures>
        <Figure label="From" size="sm">
          {timeAt(kept[0])}
        </Figure>
        <Figure label="To" size="sm">
          {timeAt(kept[1])}
        </Figure>
        <Figure label="Earns credit" size="sm">
          {distance(searchedM(choice))}
        </Figure>
      </Figures>
      {endedBefore && (
        <Alert color="yellow" p="xs">
          This track ends before the task was given ({dateAndTime(task.assigned_at, zone)}). Check that it is the right
          one.
        </Alert>
      )}
      {track.untimed_points > 0 && (
        <Text size="xs" c="dimmed">
          {count(track.untimed_points, "point")} had no time. Theirs are worked out from the others, or from the team's
          speed.
        </Text>
      )}
    </>
  );
}
