import { useEffect, useState } from "react";
import { create } from "zustand";
import type { Schemas } from "@/api/client";

export type Situation = Schemas["Situation"];

interface LiveState {
  connection: "connecting" | "live" | "lost";
  /** What the filter worker last made of the log. A part keeps its identity until it changes. */
  situation: Partial<Situation>;
  /** Whether to tell the coordinator that the likeliest phone is pinned down. */
  pinnedDown: boolean;
  /** How far the incident's clock is ahead of this device's. */
  clockAheadMs: number;
}

export const useLive = create<LiveState>(() => ({
  connection: "connecting",
  situation: {},
  pinnedDown: false,
  clockAheadMs: 0,
}));

export const useSituation = <Part extends keyof Situation>(part: Part) => useLive((state) => state.situation[part]);

const NARROW_M = 150;

/** A fix can stay just short of pinned down for many minutes, and a team should not wait for that. */
export const isNarrow = (fix: Schemas["PhoneFix"]) => fix.radius_m <= NARROW_M && fix.chance >= 0.5;

const HELD_M = 100;

/** A radius that hovers round the limit must not switch "pinned down" on and off, so that holds a while longer. */
export const showSituation = (changed: Partial<Situation>) =>
  useLive.setState((before) => {
    const situation = { ...before.situation, ...changed };
    const fix = situation.phones?.[0];
    const held = fix && before.pinnedDown && isNarrow(fix) && fix.radius_m <= HELD_M;
    return { situation, pinnedDown: Boolean(held) || Boolean(fix?.pinned_down) };
  });

export const usePinnedDown = () => useLive((state) => state.pinnedDown);

/** The time in the incident, in milliseconds since 1970. It ticks every second. */
export function useNow(): number {
  const [deviceTime, setDeviceTime] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setDeviceTime(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return deviceTime + useLive((state) => state.clockAheadMs);
}
