import { useLocation, useParams } from "wouter";

export const TAB_NAMES = ["incident", "sectors", "ratings", "plan", "tasks", "live", "clues", "log"] as const;
export type TabName = (typeof TAB_NAMES)[number];

/** The open tab. It is part of the address, so it survives a reload and can be sent to a colleague. */
export function useTab(): [TabName, (tab: TabName) => void] {
  const { id, tab } = useParams<{ id: string; tab?: string }>();
  const [, navigate] = useLocation();
  return [
    TAB_NAMES.find((name) => name === tab) ?? "incident",
    (next) => navigate(`/incidents/${id}/${next}`, { replace: true }),
  ];
}
