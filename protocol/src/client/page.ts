// How the app's page reaches the daemon that served it.
import { ErrorCode, codeOf } from "../wire/errors.ts";
import { PROTOCOL_VERSION } from "../wire/limits.ts";
import { Client } from "./client.ts";
import { Connection } from "./connection.ts";
import type { Dial } from "./link.ts";
import { onWake, socketChannel } from "./page-socket.ts";

const SECRET_KEY = "orca.secret";
const BUILD_KEY = "orca.build";
const FIRST_DELAY_MS = 100;
const MAX_DELAY_MS = 5000;

export type PageState =
  | { kind: "connected" }
  /** `wasStopped`: by `orca daemon stop`, so it is back only once the user runs Orca again. */
  | { kind: "reconnecting"; wasStopped: boolean }
  /** The browser was never signed in, or was signed out. */
  | { kind: "needsLink" }
  /** The daemon is of another build, so the page must reload. */
  | { kind: "outdated" };

export interface PageOptions {
  /** The page's own origin, as http(s) or ws(s). */
  url: string;
  /** From the link that opened the page. */
  ticket?: string | undefined;
  /** `localStorage`. A cookie would also go to every other port of this host. */
  storage: { getItem(key: string): string | null; setItem(key: string, value: string): void };
  onState?(this: void, state: PageState): void;
}

function backOff(attempt: number): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(done, Math.min(FIRST_DELAY_MS * 2 ** attempt, MAX_DELAY_MS));
    const stopWaking = onWake(done);
    function done() {
      clearTimeout(timer);
      stopWaking();
      resolve();
    }
  });
}

/**
 * Resolves once it is connected, however long that takes, and reconnects for ever. It rejects only
 * in the states `needsLink` and `outdated`. After a later `needsLink`, `revive()` tries again.
 */
export async function connectPage({ url, ticket, storage, onState }: PageOptions): Promise<Client> {
  let ownBuild: string | undefined;
  let wasStopped = false;
  const tellDown = () => onState?.({ kind: "reconnecting", wasStopped });

  const dial: Dial = async (client) => {
    const connection = new Connection(socketChannel(url.replace(/^http/, "ws")));
    const token = storage.getItem(SECRET_KEY) ?? undefined;
    try {
      const shown = { protocolVersion: PROTOCOL_VERSION, client, token, ticket };
      const hello = await connection.request("initialize", shown);
      if (hello.token) storage.setItem(SECRET_KEY, hello.token);
      ticket = undefined;
      wasStopped = false;
      const { id } = hello.daemon.build;
      if (!ownBuild) storage.setItem(BUILD_KEY, (ownBuild = id));
      onState?.({ kind: id === ownBuild ? "connected" : "outdated" });
      return { connection, hello };
    } catch (error) {
      connection.close();
      if (codeOf(error) === ErrorCode.unauthenticated) onState?.({ kind: "needsLink" });
      if (codeOf(error) === ErrorCode.unsupportedVersion) onState?.({ kind: "outdated" });
      throw error;
    }
  };

  for (let attempt = 0; ; attempt++) {
    try {
      const client = await Client.open(dial, "orca-web", "1", backOff);
      client.on("daemon/stopping", ({ handover }) => (wasStopped = !handover));
      client.onLinkChange(({ kind }) => kind === "reconnecting" && tellDown());
      return client;
    } catch (error) {
      if (codeOf(error) !== ErrorCode.disconnected) throw error;
      // With no daemon to serve it, the page came from the cache of its last visit.
      ownBuild ??= storage.getItem(BUILD_KEY) ?? undefined;
      if (attempt === 0) tellDown();
      await backOff(attempt);
    }
  }
}
