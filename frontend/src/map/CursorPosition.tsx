import type { MapMouseEvent } from "maplibre-gl";
import { useEffect, useState } from "react";
import { position } from "@/ui/format";
import { useMap } from "./context";
import classes from "./map.module.css";

/** The position under the pointer or the last tap; after the map moves, that of its centre. */
export function CursorPosition() {
  const map = useMap();
  const [shown, setShown] = useState({ label: "Centre", at: map.getCenter() });

  useEffect(() => {
    const showCursor = (event: MapMouseEvent) => setShown({ label: "Cursor", at: event.lngLat });
    const showCentre = () => setShown({ label: "Centre", at: map.getCenter() });
    const subscriptions = [map.on("mousemove", showCursor), map.on("click", showCursor), map.on("moveend", showCentre)];
    return () => subscriptions.forEach((subscription) => subscription.unsubscribe());
  }, [map]);

  const { lat, lng: lon } = shown.at.wrap();
  return (
    <div className={classes.cursor}>
      {shown.label} {position({ lat, lon })}
    </div>
  );
}
