import { Alert, Group, Loader, Slider, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useIncident } from "@/incident/context";
import { useLive } from "@/live/store";
import { fetchMapViews, showView } from "@/probability/shown";
import { dateAndTime } from "@/ui/format";

const HOURS_AHEAD = [0, 0.5, 1, 2, 3, 4, 6];
const MARKS = HOURS_AHEAD.map((hours, value) => ({
  value,
  label: hours ? `+${hours === 0.5 ? "½" : hours} h` : "Now",
}));

/** Shows where the person may have walked to by a later time. The map goes back to the present with this control. */
export function LookAhead() {
  const { id, revision, time_zone: zone } = useIncident();
  const [step, setStep] = useState(0);
  const views = useQuery({
    queryKey: ["look ahead", id, revision],
    queryFn() {
      const now = Date.now() + useLive.getState().clockAheadMs;
      const moments = HOURS_AHEAD.slice(1).map((hours) => ({ time: new Date(now + hours * 3_600_000).toISOString() }));
      return fetchMapViews({ incident_id: id }, moments);
    },
    enabled: step > 0,
    staleTime: 300_000,
    gcTime: 0,
  });
  const view = step > 0 ? views.data?.[step - 1] : undefined;
  useEffect(() => {
    showView(view);
    return () => showView(undefined);
  }, [view]);

  return (
    <div>
      <Group justify="space-between" mb={6} mih={22}>
        <Text size="sm" fw={550}>
          Look ahead
        </Text>
        {step > 0 && views.isPending && <Loader size="xs" role="status" aria-label="Walking the simulation on" />}
        {view && (
          <Text size="sm" fw={650} role="status">
            The map shows {dateAndTime(view.time, zone)}
          </Text>
        )}
      </Group>
      <Slider
        mx="sm"
        mb="lg"
        thumbLabel="Look ahead"
        thumbValueText={MARKS[step]?.label}
        label={null}
        thumbSize={22}
        max={HOURS_AHEAD.length - 1}
        marks={MARKS}
        value={step}
        onChange={setStep}
      />
      {step > 0 && views.error && <Alert color="red">{views.error.message}</Alert>}
    </div>
  );
}
