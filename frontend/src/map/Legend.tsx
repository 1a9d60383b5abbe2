import { Group, Stack } from "@mantine/core";
import { createContext, type ReactNode, use, useState } from "react";
import { createPortal } from "react-dom";
import classes from "./map.module.css";

const LegendContext = createContext<HTMLElement | null>(null);

/** Collects the entries of the layers inside it, so the legend lists exactly what is drawn. */
export function Legend({ children }: { children: ReactNode }) {
  const [list, setList] = useState<HTMLElement | null>(null);
  return (
    <>
      <details className={classes.legend} open={matchMedia("(min-width: 56em)").matches}>
        <summary>Legend</summary>
        <Stack ref={setList} gap={5} pb={6} pt={2} />
      </details>
      <LegendContext value={list}>{children}</LegendContext>
    </>
  );
}

export function InLegend({ children }: { children: ReactNode }) {
  const list = use(LegendContext);
  return list && createPortal(children, list);
}

const SYMBOLS = {
  line: <path d="M1 7h22" />,
  dashes: <path d="M1 7h22" strokeDasharray="4 3" />,
  dots: <path d="M1 7h22" strokeDasharray="2 2" />,
  outline: <rect x={2} y={2} width={20} height={10} strokeWidth={1.5} />,
  area: <rect x={2} y={2} width={20} height={10} strokeWidth={1.5} fill="currentColor" fillOpacity={0.3} />,
  dot: <circle cx={12} cy={7} r={4} fill="currentColor" />,
  ring: <circle cx={12} cy={7} r={4.5} strokeWidth={3} />,
  cross: <path d="M7.5 2.5l9 9m0-9l-9 9" />,
  drone: <path d="M12 1l6 6-6 6-6-6z" strokeWidth={1} fill="currentColor" />,
  oldDrone: <path d="M12 1l6 6-6 6-6-6z" strokeWidth={1.5} />,
};

export function Swatch({
  symbol,
  colour,
  scale = 1,
}: {
  symbol: keyof typeof SYMBOLS;
  colour: string;
  scale?: number;
}) {
  return (
    <svg
      viewBox="0 0 24 14"
      width={24 * scale}
      height={14 * scale}
      color={colour}
      stroke="currentColor"
      strokeWidth={2.5}
      fill="none"
      style={{ flex: "none" }}
      aria-hidden
    >
      {SYMBOLS[symbol]}
    </svg>
  );
}

export function LegendEntry({ label, ...swatch }: { label: string } & Parameters<typeof Swatch>[0]) {
  return (
    <InLegend>
      <Group gap={8} wrap="nowrap">
        <Swatch {...swatch} />
        {label}
      </Group>
    </InLegend>
  );
}
