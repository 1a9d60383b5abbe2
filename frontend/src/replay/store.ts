import { create } from "zustand";
import type { Schemas } from "@/api/client";

const useReplay = create<{ entry?: Schemas["EntryRead"] }>(() => ({}));

/** While the screen looks back, the last entry that it takes into account. */
export const useReplayed = () => useReplay((state) => state.entry);

export const replayTo = (entry?: Schemas["EntryRead"]) => useReplay.setState({ entry });
