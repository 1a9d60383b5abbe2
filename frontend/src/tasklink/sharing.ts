import { create } from "zustand";
import { api, type Schemas, send, withToken } from "@/api/client";

type Fix = Schemas["SharedPosition"];

const SEND_EVERY_MS = 10_000;
const MOST_AT_ONCE = 5000;
/** A vaguer fix would earn credit for ground that nobody walked. */
const WORST_ACCURACY_M = 50;

interface SharingState {
  here?: Fix;
  sent: number;
  /** Kept until the server has them, so that a stretch with no signal is not lost. */
  waiting: Fix[];
  gpsTrouble?: string;
  sendingTrouble?: string;
}

export const useSharing = create<SharingState>(() => ({ sent: 0, waiting: [] }));

function note({ coords, timestamp }: GeolocationPosition) {
  if (coords.accuracy > WORST_ACCURACY_M)
    return useSharing.setState({
      gpsTrouble: `The position is ${Math.round(coords.accuracy)} m out, too vague to use.`,
    });
  const here = { time: new Date(timestamp).toISOString(), lat: coords.latitude, lon: coords.longitude };
  useSharing.setState(({ waiting }) => ({ here, waiting: [...waiting, here], gpsTrouble: undefined }));
}

function noteFailure({ code, PERMISSION_DENIED }: GeolocationPositionError) {
  useSharing.setState({
    gpsTrouble:
      code === PERMISSION_DENIED
        ? "This page may not use your position. Allow it in the browser's settings, and share again."
        : "The phone cannot find its position just now.",
  });
}

let sending = false;

async function sendWaiting(token: string) {
  const positions = useSharing.getState().waiting.slice(0, MOST_AT_ONCE);
  if (sending || positions.length === 0) return;
  sending = true;
  try {
    const receipt = await send(api.POST("/api/v1/task/positions", { ...withToken(token), body: { positions } }));
    const [refusal] = receipt.refused;
    useSharing.setState(({ sent, waiting }) => ({
      sent: sent + receipt.accepted,
      waiting: waiting.slice(positions.length),
      sendingTrouble: refusal && `A position was refused: ${refusal.reason}`,
    }));
  } catch (error) {
    useSharing.setState({ sendingTrouble: `${(error as Error).message} Positions are kept while this page is open.` });
  } finally {
    sending = false;
  }
}

/** Sends what is waiting, every few seconds, until the returned function is called. */
export function keepSending(token: string): () => void {
  const timer = setInterval(() => void sendWaiting(token), SEND_EVERY_MS);
  return () => {
    clearInterval(timer);
    useSharing.setState(useSharing.getInitialState(), true);
  };
}

/** Notes the phone's positions until the returned function is called. A browser gives none once the screen is off. */
export function watchPosition(): () => void {
  const watch = navigator.geolocation.watchPosition(note, noteFailure, { enableHighAccuracy: true });
  let lock: Promise<WakeLockSentinel | undefined> | undefined;
  const stayAwake = () => (lock = navigator.wakeLock?.request("screen").catch(() => undefined));
  void stayAwake();
  const listening = new AbortController();
  document.addEventListener("visibilitychange", () => void stayAwake(), { signal: listening.signal });
  return () => {
    navigator.geolocation.clearWatch(watch);
    listening.abort();
    void lock?.then((held) => held?.release());
    useSharing.setState({ here: undefined, gpsTrouble: undefined });
  };
}
