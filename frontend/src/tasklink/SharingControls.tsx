import { Alert, Button, Stack, Text } from "@mantine/core";
import { IconLocation, IconLocationOff } from "@tabler/icons-react";
import { useEffect, useState } from "react";
import { count } from "@/ui/format";
import { keepSending, useSharing, watchPosition } from "./sharing";

export function SharingControls({ token }: { token: string }) {
  const [isOn, setIsOn] = useState(false);
  const { sent, waiting, gpsTrouble, sendingTrouble } = useSharing();
  useEffect(() => keepSending(token), [token]);
  useEffect(() => (isOn ? watchPosition() : undefined), [isOn]);

  if (!window.isSecureContext) {
    return (
      <Alert color="yellow" p="xs">
        Your position cannot be shared, since this server is not reached over HTTPS. Record a track in a GPS app, and
        hand it in at the debrief.
      </Alert>
    );
  }
  const trouble = gpsTrouble ?? sendingTrouble;
  const tally = `${count(sent, "position")} sent${waiting.length > 0 ? `, ${waiting.length} waiting` : ""}.`;
  return (
    <Stack gap={6}>
      <Button
        size="md"
        variant={isOn ? "default" : "filled"}
        leftSection={isOn ? <IconLocationOff size={18} /> : <IconLocation size={18} />}
        onClick={() => setIsOn(!isOn)}
      >
        {isOn ? "Stop sharing" : "Share my position"}
      </Button>
      <Text size="sm" c="dimmed">
        {(isOn || sent + waiting.length > 0) && `${tally} `}
        {isOn
          ? "Keep this page open, with the screen on."
          : "The coordinator then sees where you are, and the ground that you pass counts as searched."}
      </Text>
      {trouble && (
        <Alert color="yellow" p="xs">
          {trouble}
        </Alert>
      )}
    </Stack>
  );
}
