import "maplibre-gl/dist/maplibre-gl.css";
import { Alert } from "@mantine/core";
import type { Geometry } from "geojson";
import { AttributionControl, MapLibreMap, ScaleControl, setWorkerUrl } from "maplibre-gl";
import workerUrl from "maplibre-gl/dist/maplibre-gl-worker.mjs?worker&url";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import { MapContext } from "./context";
import { type Bounds, boundsOf } from "./geometry";
import { SLOTS } from "./layers";
import classes from "./map.module.css";
import { useMapStore } from "./store";

setWorkerUrl(workerUrl);

const PADDING_PX = 56;
const WORLD: Bounds = [-150, -50, 170, 70];

function createMap(container: HTMLElement, bounds: Bounds): MapLibreMap {
  const map = new MapLibreMap({
    container,
    // With no `glyphs` address, labels are drawn from the page's own fonts and need no server.
    style: {
      version: 8,
      sources: {},
      layers: SLOTS.map((id) => ({ id, type: "background", layout: { visibility: "none" } })),
      transition: { duration: 0 },
    },
    bounds,
    fitBoundsOptions: { padding: Math.min(PADDING_PX, container.clientHeight / 10), maxZoom: 15 },
    maxZoom: 19,
    maxPitch: 0,
    dragRotate: false,
    fadeDuration: 0,
    attributionControl: false,
  });
  // North stays up: a turned map is misread over the radio.
  map.touchZoomRotate.disableRotation();
  map.keyboard.disableRotation();
  map.addControl(new AttributionControl({ compact: false }), "bottom-right");
  map.addControl(new ScaleControl({ maxWidth: 120 }), "bottom-left");
  // Tells assistive technology when the picture is complete.
  map.on("dataloading", () => container.setAttribute("aria-busy", "true"));
  map.on("movestart", () => container.setAttribute("aria-busy", "true"));
  map.on("idle", () => container.setAttribute("aria-busy", "false"));
  return map;
}

/** Padding that keeps what is fitted from lying under an open legend, where the map is wide enough to allow that. */
function clearOfLegend(map: MapLibreMap) {
  const frame = map.getContainer();
  const legendPx = frame.parentElement?.querySelector("details[open]")?.clientWidth ?? 0;
  const right = PADDING_PX + (frame.clientWidth > 4 * legendPx ? legendPx : 0);
  return { top: PADDING_PX, bottom: PADDING_PX, left: PADDING_PX, right };
}

/** The map. Its children draw on it, and are mounted once it is ready. `initiallyShown` is read once. */
export function MapView({ initiallyShown, children }: { initiallyShown: Geometry[]; children: ReactNode }) {
  const [map, setMap] = useState<MapLibreMap | null>(null);
  const [failed, setFailed] = useState(false);
  const [bounds] = useState(() => boundsOf(initiallyShown) ?? WORLD);

  const attach = useCallback(
    (container: HTMLDivElement) => {
      try {
        const created = createMap(container, bounds);
        const fontsLoaded = document.fonts.load('1em "Inter Variable"');
        void Promise.allSettled([created.once("style.load"), fontsLoaded]).then(() => setMap(created));
        // The children must take their layers off first.
        return () => void setTimeout(() => created.remove());
      } catch {
        setFailed(true);
      }
    },
    [bounds],
  );

  useEffect(
    () =>
      useMapStore.subscribe(({ focus }, before) => {
        if (focus && focus !== before.focus) {
          map?.fitBounds(focus.bounds, { padding: clearOfLegend(map), maxZoom: focus.maxZoom, duration: 500 });
        }
      }),
    [map],
  );

  return (
    <div className={classes.frame}>
      <div ref={attach} className={classes.canvas} />
      {map && <MapContext value={map}>{children}</MapContext>}
      {failed && (
        <Alert color="red" title="This browser cannot draw the map" m="md">
          The map needs WebGL. Turn on graphics acceleration in the browser's settings, or use another browser.
        </Alert>
      )}
    </div>
  );
}
