// Makes `orca daemon` a service of the user's: a systemd unit, or a launchd agent.
import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { type Environment, OrcaError, oneLine, orcaHomeOf, serviceEnvironment } from "#protocol";
import { texts } from "#protocol/messages/cli/service";
import type { Context } from "../context.ts";
import { note, print, warn } from "../output.ts";
import { LAUNCHD_LABEL, type Service, launchdAgent, systemdUnit } from "./definitions.ts";

interface Manager {
  path: string;
  define(service: Service): string;
  start(): void;
  stop(): void;
}

/** Returns why the program failed, if it did. */
function attempt(program: string, ...args: string[]): string | undefined {
  const { status, error, stderr } = spawnSync(program, args, { encoding: "utf8" });
  if (status === 0) return undefined;
  const command = [program, ...args].join(" ");
  return texts.programFailed({ command, cause: oneLine(error?.message ?? stderr) });
}

function run(program: string, ...args: string[]): void {
  const failure = attempt(program, ...args);
  if (failure) throw new OrcaError(failure);
}

const systemd = (env: Environment): Manager => ({
  path: join(env.XDG_CONFIG_HOME || join(homedir(), ".config"), "systemd/user/orca.service"),
  define: systemdUnit,
  start() {
    run("systemctl", "--user", "daemon-reload");
    run("systemctl", "--user", "enable", "orca.service");
    run("systemctl", "--user", "restart", "orca.service");
    const failure = attempt("loginctl", "enable-linger");
    if (failure) warn(texts.endsAtLogout({ failure }));
  },
  stop: () => run("systemctl", "--user", "disable", "--now", "orca.service"),
});

function launchd(): Manager {
  const path = join(homedir(), "Library/LaunchAgents", `${LAUNCHD_LABEL}.plist`);
  const domain = `gui/${process.getuid?.()}`;
  // It fails when the agent is not loaded, which is the aim.
  const stop = () => void attempt("launchctl", "bootout", domain, path);
  const start = () => {
    stop();
    run("launchctl", "bootstrap", domain, path);
  };
  return { path, define: launchdAgent, start, stop };
}

function managerOf({ env }: Context): Manager {
  if (process.platform === "darwin") return launchd();
  if (process.platform === "linux") return systemd(env);
  throw new OrcaError(texts.noManager());
}

export function installService(
  context: Context,
  { listen, dryRun }: { listen?: string; dryRun?: boolean },
): void {
  const manager = managerOf(context);
  const orca = [process.execPath, join(context.install.packageRoot, "bin", "orca.cjs")];
  const definition = manager.define({
    argv: [...orca, "daemon", "--adopt", ...(listen ? ["--listen", listen] : [])],
    env: { ...serviceEnvironment(context.env), ORCA_HOME: orcaHomeOf(context.env) },
  });
  if (dryRun) return print(definition);
  mkdirSync(dirname(manager.path), { recursive: true });
  writeFileSync(manager.path, definition);
  note(texts.wrote({ path: manager.path }));
  manager.start();
  note(texts.installed());
}

export function uninstallService(context: Context): void {
  const manager = managerOf(context);
  manager.stop();
  rmSync(manager.path, { force: true });
  note(texts.removed({ path: manager.path }));
}
