import { useQuery } from "@tanstack/react-query";
import { api, send } from "./client";

/** How this server is set up. Until it is known, nothing is asked of the outside. */
export const useConfig = () =>
  useQuery({ queryKey: ["config"], queryFn: () => send(api.GET("/api/v1/config")), staleTime: Infinity }).data;

/** The planners, estimators, rating methods and categories on offer. */
export const useChoices = () =>
  useQuery({ queryKey: ["choices"], queryFn: () => send(api.GET("/api/v1/choices")), staleTime: Infinity }).data;

export const asOptions = (choices: { name: string; label: string }[] = []) =>
  choices.map(({ name, label }) => ({ value: name, label }));
