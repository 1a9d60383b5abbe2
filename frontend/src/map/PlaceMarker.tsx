import { Marker } from "maplibre-gl";
import { type ReactNode, useEffect, useState } from "react";
import { createPortal } from "react-dom";
import { useMap } from "./context";
import type { LatLon } from "./geometry";
import { LegendEntry, Swatch } from "./Legend";
import classes from "./map.module.css";

interface Props {
  at: LatLon;
  symbol: "dot" | "ring" | "cross" | "drone" | "oldDrone";
  colour: string;
  /** Its name in the legend. */
  legend?: string;
  /** Which side of the symbol its label stands on. Markers that often meet take different sides. */
  side?: "top" | "bottom" | "left" | "right";
  children?: ReactNode;
}

/** A labelled symbol. It is page content, not part of the picture, so it is never crowded out and can be read aloud. */
export function PlaceMarker({ at: { lat, lon }, symbol, colour, legend, side = "bottom", children }: Props) {
  const map = useMap();
  const [marker] = useState(() => new Marker({ element: document.createElement("div"), className: classes.marker }));

  useEffect(() => {
    marker.setLngLat([lon, lat]);
  }, [marker, lat, lon]);

  useEffect(() => {
    marker.addTo(map);
    return () => void marker.remove();
  }, [marker, map]);

  return (
    <>
      {createPortal(
        <>
          <Swatch symbol={symbol} colour={colour} scale={1.6} />
          {children && <span data-side={side}>{children}</span>}
        </>,
        marker.getElement(),
      )}
      {legend && <LegendEntry symbol={symbol} colour={colour} label={legend} />}
    </>
  );
}
