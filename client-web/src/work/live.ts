// Requests that the daemon's news keeps up to date.
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { type Client, type Notification, watchSessions } from "#protocol/core";
import { type Request, useRequest } from "../app/index.ts";
import { attempt } from "../ui/index.ts";

/** Calls `onChange` for each piece of news. Returns the function that stops. */
type Source = (onChange: () => void) => () => void;

/** News that comes while an answer is on its way makes one more request, however much there is. */
export function useLive<Value>(
  load: () => Promise<Value>,
  inputs: unknown[],
  ...sources: Source[]
): Request<Value> {
  const request = useRequest(load, inputs);
  const [isStale, setStale] = useState(false);
  useLayoutEffect(() => {
    const stops = sources.map((listen) => listen(() => setStale(true)));
    return () => stops.forEach((stop) => stop());
  }, inputs);
  useEffect(() => {
    if (!isStale || request.isLoading) return;
    setStale(false);
    request.reload();
  }, [isStale, request.isLoading]);
  return request;
}

/** The request must have `watch`. */
export const listChanges =
  (client: Client, name: Notification<"list/changed">["list"]): Source =>
  (onChange) =>
    client.on("list/changed", ({ list }) => list === name && onChange());

/** When a session whose folder `matters` is made, starts or stops. */
export const sessionChanges =
  (client: Client, matters: (workspace: string) => boolean): Source =>
  (onChange) => {
    const watching = new AbortController();
    void attempt(() =>
      watchSessions(client, watching.signal, ({ session }) => {
        if (matters(session.workspace)) onChange();
      }),
    );
    return () => watching.abort();
  };

/** When the user comes back from another program, which may have changed files. */
export const returns: Source = (onChange) => {
  addEventListener("focus", onChange);
  return () => removeEventListener("focus", onChange);
};
