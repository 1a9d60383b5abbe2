import { useMutation, useQuery } from "@tanstack/react-query";
import { api, hasStatus, send } from "@/api/client";

async function fetchMe() {
  try {
    return await send(api.GET("/api/v1/me"));
  } catch (error) {
    if (hasStatus(error, 401)) return null;
    throw error;
  }
}

/** The account that is signed in, or null. */
export const useMe = () => useQuery({ queryKey: ["me"], queryFn: fetchMe });

/** Signing out loads the page afresh, so that nothing of an incident stays in memory for the next user. */
export const useSignOut = () =>
  useMutation({ mutationFn: () => send(api.POST("/api/v1/sign-out")), onSuccess: () => location.assign("/") });
