import { notifications } from "@mantine/notifications";
import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import createClient from "openapi-fetch";
import type { Readable } from "openapi-typescript-helpers";
import type { components, paths } from "./schema.gen";

/** The API's models as the client returns them, which is with tuples widened to arrays. */
export type Schemas = Readable<components["schemas"]>;

/** The header proves that a request comes from this page: a form on another site cannot send it. */
export const api = createClient<paths>({ headers: { "X-Spana": "1" } });

/** A refusal whose message is fit to show. Status 0 means that no answer came. */
class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export const hasStatus = (error: unknown, status: number) => error instanceof ApiError && error.status === status;

/** The body of a successful response; anything else is thrown as an ApiError. */
export async function send<T>(request: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await request.catch(() => {
    throw new ApiError("The server cannot be reached. Check the connection and try again.", 0);
  });
  if (response.ok) return data as T;
  const detail = (error as { detail?: unknown } | undefined)?.detail;
  throw new ApiError(
    typeof detail === "string" ? detail : `The server answered with error ${response.status}.`,
    response.status,
  );
}

/** Request options that send a file as the bare body. The spec types such a body as a string. */
export const fileBody = (file: File) => ({
  body: file.name,
  bodySerializer: () => file,
  headers: { "Content-Type": "application/octet-stream" },
});

/** Request options for a page that a link opens. */
export const withToken = (token: string) => ({ headers: { Authorization: `Bearer ${token}` } });

/** Saves the answer to a request made with `parseAs: "blob"`. Unlike with a link, a refusal can be shown. */
export async function saveFile(request: Promise<{ data?: Blob; error?: unknown; response: Response }>) {
  const address = URL.createObjectURL(await send(request));
  const name = (await request).response.headers.get("Content-Disposition")?.split("''")[1] ?? "";
  Object.assign(document.createElement("a"), { href: address, download: decodeURIComponent(name) }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

function noticeSignOut(error: Error) {
  if (hasStatus(error, 401) && queryClient.getQueryData(["me"]))
    void queryClient.invalidateQueries({ queryKey: ["me"] });
}

/** The store of everything that comes from the server. The browser's idea of "offline" is ignored: a search often runs on a network with no internet. */
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: "always",
      staleTime: 30_000,
      retry: (failures, error) => failures < 2 && hasStatus(error, 0),
    },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({
    onError(error, _variables, _context, mutation) {
      noticeSignOut(error);
      if (mutation.meta?.shownInForm) return;
      notifications.show({ color: "red", title: "That was not done", message: error.message, autoClose: 15_000 });
    },
  }),
});

/** Options for a mutation whose error is shown in its form, and so needs no notification. */
export const inForm = { meta: { shownInForm: true } };
