import { Alert, Stack, Text } from "@mantine/core";
import { IconAntennaBars5, IconFocus2 } from "@tabler/icons-react";
import { lazy, Suspense } from "react";
import type { Schemas } from "@/api/client";
import { zoomTo } from "@/map/store";
import { Figure, Figures } from "@/ui/Figures";
import { distance, duration, percent, position } from "@/ui/format";
import { Row, Rows } from "@/ui/Rows";
import { Section, SectionButton } from "@/ui/Section";
import { isNarrow, useNow, usePinnedDown, useSituation } from "./store";

const SignalChart = lazy(() => import("./SignalChart"));

type Fix = Schemas["PhoneFix"];

const show = (fix: Fix) => <SectionButton onClick={() => zoomTo([fix.region95], 16)}>Show</SectionButton>;

export function PhoneSection() {
  const [best, ...others] = useSituation("phones") ?? [];
  const signals = useSituation("signals");
  if (!best)
    return (
      <Section
        title="Phone"
        hint="Nothing has been heard. At first contact the drone is advised to leave its route and home in."
      />
    );
  return (
    <Section title="Phone" action={show(best)}>
      <Estimate fix={best} />
      <Suspense>{signals && <SignalChart signals={signals} />}</Suspense>
      <Rows>
        {others.map((fix, index) => (
          <Row
            key={index}
            title={`Signal ${index + 2} at ${position(fix.place)}`}
            detail={`${percent(fix.chance, 0)} likely to be the phone`}
          >
            {show(fix)}
          </Row>
        ))}
      </Rows>
    </Section>
  );
}

function Estimate({ fix }: { fix: Fix }) {
  const now = useNow();
  const pinnedDown = usePinnedDown();
  const hasSectors = Boolean(useSituation("odds")?.sectors.length);
  return (
    <Stack gap="xs">
      <Alert
        p="sm"
        aria-live="off"
        color={pinnedDown ? "teal" : "yellow"}
        icon={pinnedDown ? <IconFocus2 /> : <IconAntennaBars5 />}
        title={pinnedDown ? "Pinned down. Send a team." : "Heard, but not yet pinned down"}
      >
        <Text size="lg" fw={650} style={{ userSelect: "all" }}>
          {position(fix.place)}
        </Text>
        {fix.sector ? `In sector ${fix.sector}. ` : hasSectors && "Outside every sector. "}
        It is {percent(fix.chance, 0)} likely to be the person's phone.
        {!pinnedDown && isNarrow(fix) && " The region is small enough to start a team towards it."}
      </Alert>
      <Figures>
        <Figure label="95% radius">{distance(fix.radius_m)}</Figure>
        <Figure label="Loudest">{Math.round(fix.loudest_dbm)} dBm</Figure>
        <Figure label="Since heard">{duration((now - Date.parse(fix.last_heard_at)) / 1000)}</Figure>
      </Figures>
    </Stack>
  );
}
