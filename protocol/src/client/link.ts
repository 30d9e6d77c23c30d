// A connection that has been through `initialize`.
import { ErrorCode, codeOf } from "../wire/errors.ts";
import { PROTOCOL_VERSION } from "../wire/limits.ts";
import type { Params, Result } from "../wire/methods/index.ts";
import type { Connection } from "./connection.ts";

const EXIT_WAIT_MS = 2000;

export type ClientInfo = Params<"initialize">["client"];
export interface Link {
  connection: Connection;
  hello: Result<"initialize">;
}

/** Opens a link: to the local daemon, or to a remote one. */
export type Dial = (client: ClientInfo) => Promise<Link>;

export const initialize = (connection: Connection, client: ClientInfo, token: string | undefined) =>
  connection.request("initialize", { protocolVersion: PROTOCOL_VERSION, client, token });

export async function handshake(
  connection: Connection,
  client: ClientInfo,
  token?: string,
): Promise<Link> {
  try {
    return { connection, hello: await initialize(connection, client, token) };
  } catch (error) {
    connection.close();
    throw error;
  }
}

/** Asks the daemon to exit, and waits until it has let go of its home. */
export async function stopDaemon(
  { connection }: Link,
  params: Params<"daemon/stop">,
): Promise<void> {
  const passOn = connection.onNotification;
  connection.onNotification = (method, news) => {
    passOn(method, news);
    if (method !== "daemon/stopping") return;
    // A relay, as over SSH, stays connected when its daemon has gone.
    const deadline = setTimeout(() => connection.close(), EXIT_WAIT_MS);
    void connection.closed.then(() => clearTimeout(deadline));
  };
  await connection.request("daemon/stop", params).catch((error: unknown) => {
    if (codeOf(error) !== ErrorCode.disconnected) throw error;
  });
  await connection.closed;
}
