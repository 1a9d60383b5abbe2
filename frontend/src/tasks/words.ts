import type { Schemas } from "@/api/client";
import { area, count, distance, KM_H_PER_M_S } from "@/ui/format";
import type { Resource, Task } from "./queries";

/** `stem` begins the name that a new one is offered. */
export const RESOURCE_TYPES: Record<Resource["type"], { label: string; stem: string }> = {
  foot: { label: "Foot team", stem: "Team" },
  dog: { label: "Dog team", stem: "Dog" },
  vehicle: { label: "Vehicle", stem: "Car" },
  robot: { label: "Robot", stem: "Robot" },
  drone: { label: "Drone", stem: "Drone" },
};

export const TASK_STATES: Record<Task["state"], { label: string; color: string }> = {
  assigned: { label: "Assigned", color: "gray" },
  under_way: { label: "Under way", color: "navy" },
  overdue: { label: "Overdue", color: "red" },
  debriefed: { label: "Debriefed", color: "teal" },
};

export function freeName(type: Resource["type"], taken: { name: string }[]): string {
  for (let number = 1; ; number++) {
    const name = `${RESOURCE_TYPES[type].stem} ${number}`;
    if (!taken.some((other) => other.name.toLowerCase() === name.toLowerCase())) return name;
  }
}

export const speedKmH = (speedMS: number) => Number((speedMS * KM_H_PER_M_S).toFixed(2));

export const describeResource = ({ type, searchers, speed_m_s, sweep_width_m }: Schemas["Resource"]) =>
  [
    RESOURCE_TYPES[type].label,
    searchers > 1 && count(searchers, "searcher"),
    `${speedKmH(speed_m_s).toFixed(1)} km/h`,
    `sweep ${distance(sweep_width_m)}${searchers > 1 ? " each" : ""}`,
  ]
    .filter(Boolean)
    .join(" · ");

export const taskSize = (task: Task) => (task.area_m2 === null ? distance(task.length_m ?? 0) : area(task.area_m2));

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
