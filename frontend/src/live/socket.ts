import { api, type Schemas, send } from "@/api/client";
import { refetch, refetchAnnounced } from "@/incident/context";
import { showSituation, useLive } from "./store";

/** The server sends a heartbeat every 5 s. A link that is silent for three of them is dead, though not closed. */
const SILENCE_MS = 16_000;
const RETRY_MS = 2000;

function receive(incidentId: string, message: Schemas["SocketMessage"]) {
  switch (message.type) {
    case "changed":
      return refetchAnnounced(incidentId, message.topic);
    case "situation":
      return showSituation(message.situation);
    case "heartbeat":
      return useLive.setState({ connection: "live", clockAheadMs: Date.parse(message.now) - Date.now() });
  }
}

/**
 * Keeps the stores current until the returned function is called. Each new socket is told everything, so a browser
 * that reconnects catches up. Between attempts it polls, which also reveals a sign-in or membership that has ended.
 */
export function watchIncident(incidentId: string): () => void {
  let socket: WebSocket;
  let timer: number;
  let stopped = false;

  function hangUp() {
    clearTimeout(timer);
    socket.onmessage = socket.onclose = null;
    socket.close();
  }

  async function poll() {
    const params = { path: { incident_id: incidentId } };
    const situation = await send(api.GET("/api/v1/incidents/{incident_id}/situation", { params })).catch(() => null);
    if (stopped || useLive.getState().connection === "live") return;
    if (situation) showSituation(situation);
    await refetch(incidentId, situation ? undefined : "incident");
  }

  function retry() {
    hangUp();
    useLive.setState({ connection: "lost" });
    void poll();
    timer = setTimeout(connect, RETRY_MS);
  }

  function awaitNews() {
    clearTimeout(timer);
    timer = setTimeout(retry, SILENCE_MS);
  }

  function connect() {
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/v1/incidents/${incidentId}/socket`);
    socket.onclose = retry;
    socket.onmessage = (event: MessageEvent<string>) => {
      awaitNews();
      receive(incidentId, JSON.parse(event.data) as Schemas["SocketMessage"]);
    };
    awaitNews();
  }

  connect();
  return () => {
    stopped = true;
    hangUp();
    useLive.setState(useLive.getInitialState());
  };
}
