import { Box, Group } from "@mantine/core";
import type { Coordinates, ImageSource, SourceSpecification } from "maplibre-gl";
import { useEffect } from "react";
import { useMap } from "./context";
import { type Style, useSource } from "./layers";
import { InLegend } from "./Legend";
import { usePalette } from "./palette";

const LEVELS = 256;
// prettier-ignore
const NO_IMAGE: SourceSpecification = { type: "image", coordinates: [[0, 1], [1, 1], [1, 0], [0, 0]] };
const FAINT_OPACITY = 0.45;
const styleAt =
  (opacity: number): Style =>
  () => ({ image: { slot: "heat", type: "raster", paint: { "raster-fade-duration": 0, "raster-opacity": opacity } } });
const fullStyle = styleAt(1);
const faintStyle = styleAt(FAINT_OPACITY);

function drawingBoard(width: number, height: number) {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("This browser cannot colour the heatmap.");
  return context;
}

/** One packed RGBA colour for each level. */
function colourTable(ramp: string[]): Uint32Array {
  const board = drawingBoard(LEVELS, 1);
  const gradient = board.createLinearGradient(0, 0, LEVELS, 0);
  ramp.forEach((colour, index) => gradient.addColorStop(index / (ramp.length - 1), colour));
  board.fillStyle = gradient;
  board.fillRect(0, 0, LEVELS, 1);
  return new Uint32Array(board.getImageData(0, 0, LEVELS, 1).data.buffer);
}

async function decoded(pngBase64: string): Promise<ImageData> {
  const png = new Blob([Uint8Array.from(atob(pngBase64), (character) => character.charCodeAt(0))]);
  const levels = await createImageBitmap(png, { colorSpaceConversion: "none" });
  const board = drawingBoard(levels.width, levels.height);
  board.drawImage(levels, 0, 0);
  return board.getImageData(0, 0, levels.width, levels.height);
}

async function coloured(pngBase64: string, changeBase64: string | null | undefined, ramp: string[]) {
  const image = await decoded(pngBase64);
  const change = changeBase64 ? (await decoded(changeBase64)).data : undefined;
  const pixels = new Uint32Array(image.data.buffer);
  const table = colourTable(ramp);
  for (let i = 0; i < pixels.length; i++)
    pixels[i] = table[((image.data[4 * i] ?? 0) + (change?.[4 * i] ?? 0)) % LEVELS] ?? 0;
  return image;
}

interface Props {
  id: string;
  /** A grey PNG whose levels run from 0 (least likely) to 255 (most likely). */
  pngBase64: string;
  /** Another of the same size, whose levels are added to those, modulo 256. */
  changeBase64?: string | null;
  /** Longitude and latitude of the image's corners, clockwise from its top left. */
  corners: number[][];
  title: string;
  /** What the two ends of the colour scale stand for. */
  low: string;
  high: string;
  /** Paler, for when the streets under it matter more. */
  faint?: boolean;
}

export function HeatLayer({ id, pngBase64, changeBase64, corners, title, low, high, faint }: Props) {
  const map = useMap();
  const { heat, ground } = usePalette();
  const opacity = faint ? FAINT_OPACITY : 1;
  useSource(id, NO_IMAGE, faint ? faintStyle : fullStyle);

  useEffect(() => {
    let current = true;
    const west = corners[0]?.[0] ?? 0;
    const coordinates = corners.map(([lon = 0, lat]) => [lon < west - 180 ? lon + 360 : lon, lat]) as Coordinates;
    void coloured(pngBase64, changeBase64, heat).then((image) => {
      if (current) map.getSource<ImageSource>(id)?.updateImage({ image, coordinates });
    });
    return () => {
      current = false;
    };
  }, [map, id, pngBase64, changeBase64, corners, heat]);

  return (
    <InLegend>
      <Box style={{ order: -1 }}>
        {title}
        <Box
          opacity={opacity}
          h={10}
          my={3}
          bdrs={2}
          style={{ background: `linear-gradient(to right, ${heat.join()}) ${ground}` }}
        />
        <Group justify="space-between" c="dimmed">
          <span>{low}</span>
          <span>{high}</span>
        </Group>
      </Box>
    </InLegend>
  );
}
