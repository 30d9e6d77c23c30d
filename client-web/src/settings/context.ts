// What every section has, and how it stays up to date.
import { createContext } from "preact";
import { useContext, useLayoutEffect } from "preact/hooks";
import { type Client, type Result, watchSessions } from "#protocol/core";
import { type App, type Request, useApp, useRequest } from "../app/index.ts";
import { Store, attempt } from "../ui/index.ts";

export type Form = Result<"config/schema">;

interface Settings {
  app: App;
  client: Client;
  /** Empty if the user has chosen none. */
  project: string;
  folderParams: App["folderParams"];
  form: Form;
  config: Result<"config/read">;
}

export const SettingsContext = createContext<Settings>(undefined as never);
export const useSettings = () => useContext(SettingsContext);

const changes = new Store(0);
export const announceChange = () => changes.set(changes.value + 1);

/** Makes a change, after which all that is on show is read again. */
export const changing = <Value>(work: Promise<Value>) => work.finally(announceChange);

/** A request that is made again after each change to the settings. */
export function useListing<Value>(load: () => Promise<Value>, inputs: unknown[]): Request<Value> {
  const request = useRequest(load, inputs);
  useLayoutEffect(() => changes.subscribe(request.reload), []);
  return request;
}

/** For what sessions change as they work: usage, memory and the state of servers. */
export function useReloadWithSessions({ reload }: Request<unknown>): void {
  const { client } = useApp();
  useLayoutEffect(() => {
    const watching = new AbortController();
    void attempt(() => watchSessions(client, watching.signal, reload));
    return () => watching.abort();
  }, []);
}
