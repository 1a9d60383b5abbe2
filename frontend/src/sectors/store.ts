import { create } from "zustand";

/** The sector that is picked out, both in the panel and on the map. */
export const useSelectedSector = create<{ id: number | null }>(() => ({ id: null }));

export const selectSector = (id: number | null) => useSelectedSector.setState({ id });
