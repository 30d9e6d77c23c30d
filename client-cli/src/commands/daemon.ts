import { existsSync, readFileSync } from "node:fs";
import {
  type Link,
  OrcaError,
  ago,
  findDaemon,
  homePaths,
  orcaHomeOf,
  plural,
  stopDaemon,
} from "#protocol";
import { listenAddressOf } from "#protocol/node/websocket";
import { command, count, json, text, toggle } from "../command.ts";
import type { Context } from "../context.ts";
import { note, print, printJson, printTable } from "../output.ts";

const clientInfo = ({ install }: Context) => ({ name: "orca-cli", version: install.build.version });

function requireLocal({ remote }: Context): void {
  if (remote)
    throw new OrcaError("Run this on the daemon's own machine: it does not take --remote.");
}

/** Never starts one. */
function runningDaemon(context: Context): Promise<Link | undefined> {
  return context.remote
    ? context.dial(clientInfo(context))
    : findDaemon(context.local, clientInfo(context));
}

async function ensureRunning(context: Context): Promise<void> {
  const { daemon } = (await context.dial(clientInfo(context))).hello;
  note(`The daemon is running (pid ${daemon.pid}).`);
}

const start = command({
  run(_args, context) {
    requireLocal(context);
    return ensureRunning(context);
  },
});

const stop = command({
  flags: { force: toggle("Cancel running turns and commands") },
  async run({ force }, context) {
    const link = await runningDaemon(context);
    if (link) await stopDaemon(link, { force });
    note(link ? "The daemon has stopped." : "No daemon is running.");
  },
});

const restart = command({
  async run(_args, context) {
    requireLocal(context);
    const link = await runningDaemon(context);
    if (link) await stopDaemon(link, { handover: true });
    await ensureRunning(context);
  },
});

const status = command({
  flags: { json },
  async run({ json }, context) {
    const found = await (await runningDaemon(context))?.connection.request("daemon/status", {});
    if (json) printJson({ running: found !== undefined, ...found });
    else if (!found) print("No daemon is running.");
    else {
      printTable([
        ["Running", `pid ${found.pid}, started ${ago(found.startedAt)}`],
        ["Version", found.version],
        ["Socket", found.socket],
        [
          "Work",
          `${plural(found.runningTasks, "running task")}, ${plural(found.clients - 1, "other client")}`,
        ],
      ]);
    }
    return found ? 0 : 1;
  },
});

const logs = command({
  flags: { lines: { ...count("lines", "How many of the last lines (200)"), alias: "n" } },
  run({ lines = 200 }, context) {
    requireLocal(context);
    const path = homePaths(orcaHomeOf(context.env)).log;
    if (!existsSync(path)) return note("There is no log yet.");
    if (lines > 0) print(readFileSync(path, "utf8").trimEnd().split("\n").slice(-lines).join("\n"));
  },
});

const token = command({
  async run(_args, context) {
    requireLocal(context);
    const path = homePaths(orcaHomeOf(context.env)).token;
    // A home's first daemon makes its token.
    if (!existsSync(path)) await context.connect();
    print(readFileSync(path, "utf8").trim());
  },
});

const listen = text("Also serve over WebSocket, at PORT on loopback or at ws://HOST:PORT");

const install = command({
  flags: { listen, "dry-run": toggle("Print the service's definition, and change nothing") },
  async run({ listen, "dry-run": dryRun }, context) {
    requireLocal(context);
    if (listen !== undefined) listenAddressOf(listen);
    (await import("../service/install.ts")).installService(context, { listen, dryRun });
  },
});

const uninstall = command({
  async run(_args, context) {
    requireLocal(context);
    (await import("../service/install.ts")).uninstallService(context);
  },
});

export const daemon = command({
  flags: {
    listen: { ...listen, global: false },
    adopt: { ...toggle("Keep a daemon that already runs, as --listen does"), global: false },
  },
  async run({ listen, adopt }, context) {
    requireLocal(context);
    if (listen !== undefined) listenAddressOf(listen);
    const running = !listen && !adopt && (await runningDaemon(context));
    if (running) {
      const { pid } = running.hello.daemon;
      throw new OrcaError(`A daemon already runs (pid ${pid}). --adopt keeps that one.`);
    }
    return (await import("../service/foreground.ts")).runInForeground(context, listen);
  },
  subcommands: [
    ["start", "Start it in the background", start],
    ["stop", "End it and the task host", stop],
    ["restart", "Replace it, losing no work", restart],
    ["status", "Say whether it runs; exit 1 if not", status],
    ["logs", "Print the end of its log", logs],
    ["token", "Print the token that clients must present", token],
    ["install", "Run it as a service that outlives your logout", install],
    ["uninstall", "Remove that service", uninstall],
  ],
});
