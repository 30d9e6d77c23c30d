import Type from "typebox";
import { Nothing, count, flag, method, optional, text } from "../schema.ts";
import { Build } from "../shapes.ts";

const daemon = { version: text(), pid: count(), build: Build };

/** Status and stop work under any protocol version, so that every client can replace any daemon. */
export const daemonMethods = {
  initialize: method(
    "Must come first. An unsupported version is an error that lists the supported ones.",
    {
      protocolVersion: Type.Integer(),
      client: Type.Object({
        name: text(),
        version: text(),
        id: optional(text("Stays the same when the client reconnects; see `tiedTo`")),
      }),
      token: optional(text()),
      ticket: optional(text("From `daemon/ticket`, in place of the token")),
    },
    Type.Object({
      protocolVersion: Type.Integer(),
      daemon: Type.Object(daemon),
      token: optional(text("In return for a ticket, for later connections")),
      capabilities: Type.Object({
        methods: Type.Array(text()),
        methodsWithEnv: optional(
          Type.Array(text(), { description: "Those whose `env` is the client's environment" }),
        ),
      }),
    }),
  ),
  "daemon/status": method(
    "What the daemon is and what it holds.",
    {},
    Type.Object({
      ...daemon,
      socket: text(),
      startedAt: count(),
      clients: count(),
      loadedSessions: count(),
      runningTasks: count(),
    }),
  ),
  "daemon/listen": method(
    "Serves the protocol over WebSocket too, until this connection closes. For local clients only.",
    { address: text("PORT, which is on loopback, or ws://HOST:PORT. Port 0 is any free one") },
    Type.Object({ url: text(), isLoopback: flag() }),
  ),
  "daemon/stop": method(
    "Ends the daemon and the task host. Refused while work runs, unless forced.",
    {
      force: optional(flag("Cancel running work")),
      handover: optional(flag("Leave the task host and all work to the next daemon")),
    },
    Nothing,
  ),
};
