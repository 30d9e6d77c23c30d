import { existsSync, readFileSync } from "node:fs";
import {
  type Link,
  OrcaError,
  ago,
  findDaemon,
  homePaths,
  orcaHomeOf,
  stopDaemon,
} from "#protocol";
import { texts } from "#protocol/messages/cli/daemon";
import { listenAddressOf } from "#protocol/node/websocket";
import { command, count, json, text, toggle } from "../command.ts";
import type { Context } from "../context.ts";
import { note, print, printJson, printTable } from "../output.ts";

const clientInfo = ({ install }: Context) => ({ name: "orca-cli", version: install.build.version });

function requireLocal({ remote }: Context): void {
  if (remote) throw new OrcaError(texts.localOnly());
}

/** Never starts one. */
function runningDaemon(context: Context): Promise<Link | undefined> {
  return context.remote
    ? context.dial(clientInfo(context))
    : findDaemon(context.local, clientInfo(context));
}

async function ensureRunning(context: Context): Promise<void> {
  const { daemon } = (await context.dial(clientInfo(context))).hello;
  note(texts.running({ pid: daemon.pid }));
}

const start = command({
  run(_args, context) {
    requireLocal(context);
    return ensureRunning(context);
  },
});

const stop = command({
  flags: { force: toggle(texts.stopForceHelp) },
  async run({ force }, context) {
    const link = await runningDaemon(context);
    if (link) await stopDaemon(link, { force });
    note(link ? texts.stopped() : texts.notRunning());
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
    else if (!found) print(texts.notRunning());
    else {
      printTable([
        [texts.runningLabel(), texts.process({ pid: found.pid, ago: ago(found.startedAt) })],
        [texts.versionLabel(), found.version],
        [texts.socketLabel(), found.socket],
        [texts.workLabel(), texts.work({ tasks: found.runningTasks, clients: found.clients - 1 })],
      ]);
    }
    return found ? 0 : 1;
  },
});

const logs = command({
  flags: { lines: { ...count("lines", texts.logsLinesHelp), alias: "n" } },
  run({ lines = 200 }, context) {
    requireLocal(context);
    const path = homePaths(orcaHomeOf(context.env)).log;
    if (!existsSync(path)) return note(texts.noLog());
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

const listen = text(texts.listenHelp);

const install = command({
  flags: { listen, "dry-run": toggle(texts.installDryRunHelp) },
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
    adopt: { ...toggle(texts.adoptHelp), global: false },
  },
  async run({ listen, adopt }, context) {
    requireLocal(context);
    if (listen !== undefined) listenAddressOf(listen);
    const running = !listen && !adopt && (await runningDaemon(context));
    if (running) {
      const { pid } = running.hello.daemon;
      throw new OrcaError(texts.alreadyRuns({ pid }));
    }
    return (await import("../service/foreground.ts")).runInForeground(context, listen);
  },
  subcommands: [
    ["start", texts.startSummary, start],
    ["stop", texts.stopSummary, stop],
    ["restart", texts.restartSummary, restart],
    ["status", texts.statusSummary, status],
    ["logs", texts.logsSummary, logs],
    ["token", texts.tokenSummary, token],
    ["install", texts.installSummary, install],
    ["uninstall", texts.uninstallSummary, uninstall],
  ],
});
