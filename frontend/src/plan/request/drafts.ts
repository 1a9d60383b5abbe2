import { create } from "zustand";
import type { Schemas } from "@/api/client";
import { useIncident } from "@/incident/context";
import type { LatLon } from "@/map/geometry";
import { useSectors } from "@/sectors/queries";
import { position } from "@/ui/format";
import { type Plan, usePlans } from "../queries";

type AirRequest = Schemas["AirPlanRequest-Input"];
type StreetRequest = Schemas["StreetPlanRequest-Input"];

/** Drones or searchers that are alike. `start` is a position as typed; empty, it is the last known point. */
export interface Unit {
  count?: number;
  start: string;
}

/** The figures of every kind of sensor, so that none is lost when the kind is changed. */
export interface SensorDraft {
  kind: "phone" | "camera" | "sweep";
  radius_m?: number;
  field_of_view_deg?: number;
  sweep_share?: number;
  sweep_width_m?: number;
}

export type DroneDraft = Unit & Omit<Schemas["DroneRequest-Input"], "launch" | "sensor"> & { sensor: SensorDraft };
export type SearcherDraft = Unit & Omit<Schemas["SearcherRequest-Input"], "start">;

export type Profile = NonNullable<SearcherDraft["profile"]>;
export const PROFILES: Record<Profile, string> = {
  foot: "On foot",
  bike: "By bicycle",
  car: "By car",
  ugv: "Ground robot",
};

/** The ground to search: the whole map, all sectors, or those with these ids. */
export type Ground = "map" | "sectors" | number[];

export type AirDraft = Omit<AirRequest, "drones" | "sector_ids"> & { drones: DroneDraft[]; ground: Ground };
export type StreetDraft = Omit<StreetRequest, "searchers" | "sector_ids"> & {
  searchers: SearcherDraft[];
  ground: Ground;
};

interface Drafts {
  /** Whether the form has been opened over existing plans. */
  open: boolean;
  kind: Plan["kind"];
  air: AirDraft;
  streets: StreetDraft;
}

export const PHONE_RANGE_M = 200;

const FIRST_AIR: AirDraft = {
  drones: [
    {
      count: 1,
      start: "",
      sensor: { kind: "phone", radius_m: PHONE_RANGE_M },
      speed_m_s: 10,
      height_m: 60,
      endurance_min: 30,
      reserve: 0.2,
    },
  ],
  ground: "sectors",
  return_to_launch: true,
  wind_m_s: 0,
  wind_from_deg: 0,
  ceiling_m: 120,
};

const FIRST_STREETS: StreetDraft = {
  searchers: [{ count: 3, start: "", profile: "foot", time_limit_min: 60, sight_m: 25, returns: false }],
  ground: "map",
};

const typed = (place: LatLon | null) => (place ? position(place) : "");

/** A drone of an earlier plan. What its battery had left then says nothing now. */
export const droneDraft = ({ launch, ...drone }: Schemas["DroneRequest-Output"]): DroneDraft => ({
  ...drone,
  start: typed(launch),
  endurance_left_min: undefined,
});

function grouped<T extends Unit>(units: T[]): T[] {
  const groups = new Map<string, T>();
  for (const unit of units) {
    const key = JSON.stringify(unit);
    groups.set(key, { ...unit, count: (groups.get(key)?.count ?? 0) + 1 });
  }
  return [...groups.values()];
}

/** One entry for each drone or searcher, with its start read as a position. */
export async function ungrouped<T extends Unit>(groups: T[], read: (text: string) => Promise<LatLon>) {
  const units = [];
  for (const { count = 1, start, ...unit } of groups) {
    const place = start.trim() ? await read(start) : null;
    units.push(...Array.from({ length: count }, () => ({ ...unit, place })));
  }
  return units;
}

/** The `sector_ids` of a request. Sectors that have been deleted since they were chosen are dropped. */
export function sectorIdsOf(ground: Ground, all: number[]): number[] | null {
  if (ground === "map" || all.length === 0) return null;
  const chosen = all.filter((id) => ground === "sectors" || ground.includes(id));
  if (chosen.length === 0) throw new Error("Choose at least one sector to search.");
  return chosen;
}

/** What a plan was asked for, as a form. */
function draftOf({ air_request: air, street_request: streets }: Plan, sectorIds: number[]): Partial<Drafts> {
  const chosen = (air ?? streets)?.sector_ids;
  const ground = chosen ? (sectorIds.every((id) => chosen.includes(id)) ? "sectors" : chosen) : "map";
  if (air) return { kind: "air", air: { ...air, ground, drones: grouped(air.drones.map(droneDraft)) } };
  if (!streets) return {};
  const searchers = grouped(streets.searchers.map((searcher) => ({ ...searcher, start: typed(searcher.start) })));
  return { kind: "streets", streets: { ...streets, ground, searchers } };
}

/** By incident. It outlives the form, so that a visit to another tab loses nothing. */
const useEdits = create<Record<string, Partial<Drafts>>>(() => ({}));

/** The request forms. Until they are edited, they hold what was last asked for. */
export function useDrafts() {
  const { id, map_files: files } = useIncident();
  const plans = usePlans().data ?? [];
  const sectorIds = useSectors().data?.sectors.map((sector) => sector.id) ?? [];
  const edits = useEdits((byIncident) => byIncident[id]);
  const streetsFirst = sectorIds.length === 0 && files.some((file) => file.role === "streets");
  const first: Drafts = { open: false, kind: streetsFirst ? "streets" : "air", air: FIRST_AIR, streets: FIRST_STREETS };
  const lastAsked = plans.reduceRight((drafts, plan) => ({ ...drafts, ...draftOf(plan, sectorIds) }), first);
  const edit = (change: Partial<Drafts>) =>
    useEdits.setState((byIncident) => ({ [id]: { ...byIncident[id], ...change } }));
  return {
    ...lastAsked,
    ...edits,
    sectorIds,
    edit,
    startFrom: (plan: Plan) => edit({ ...draftOf(plan, sectorIds), open: true }),
  };
}
