// What every command is given: the shared flags, resolved, and the way to the daemon.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import {
  Client,
  type Dial,
  type Environment,
  type Install,
  type LocalOptions,
  type MethodName,
  type Mode,
  OrcaError,
  type Params,
  type Result,
  type SessionSummary,
  type Settings,
  codeOf,
  definedVariables,
  reachDaemon,
} from "#protocol";
import { texts } from "#protocol/messages/cli/context";
import { withOwnUmask } from "#protocol/node/umask";
import { type Args, lastOf, text, toggle } from "./flags.ts";
import type { Interruption } from "./interruption.ts";

export const sharedFlags = {
  cwd: { ...text(texts.cwdHelp), alias: "C" },
  model: { ...text(texts.modelHelp), alias: "m" },
  effort: { ...text(texts.effortHelp), choices: ["low", "high", "max"] },
  mode: {
    ...text(texts.modeHelp),
    alias: "approval-mode",
    choices: ["plan", "suggest", "auto-edit", "full-auto"],
  },
  supervisor: {
    ...text(texts.supervisorHelp),
    // yargs makes `--no-supervisor` false.
    coerce: (given: string | false | (string | false)[]) =>
      lastOf(given) === false ? "off" : String(lastOf(given)),
  },
  yolo: toggle(texts.yoloHelp),
  plan: toggle(texts.planHelp),
  "base-url": text(texts.baseUrlHelp),
  socket: text(texts.socketHelp),
  remote: text(texts.remoteHelp),
} as const;
type SharedArgs = Args<typeof sharedFlags>;

function modeOf({ mode, yolo, plan }: SharedArgs): Mode | undefined {
  const asked = new Set([mode, yolo ? "full-auto" : undefined, plan ? "plan" : undefined] as const);
  const [chosen, other] = [...asked].filter((each) => each !== undefined);
  if (chosen && other) throw new OrcaError(texts.twoModes({ chosen, other }));
  return chosen;
}

function localFolder(given = "."): string {
  try {
    const path = resolve(given);
    if (statSync(path).isDirectory()) return path;
  } catch (error) {
    const isUnreadable = codeOf(error) === "EACCES";
    if (given === ".")
      throw new OrcaError(isUnreadable ? texts.currentUnreadable() : texts.currentMissing());
    throw new OrcaError(
      isUnreadable
        ? texts.folderUnreadable({ folder: given })
        : texts.folderMissing({ folder: given }),
    );
  }
  throw new OrcaError(texts.notFolder({ path: given }));
}

export class Context {
  /** Absolute. With `--remote`, a folder of the other machine. */
  readonly cwd: string;
  /** This process's environment, with `--base-url` in it, and no token that a command could misuse. */
  readonly env: Environment = withOwnUmask(
    definedVariables(process.env, (name) => name !== "ORCA_REMOTE_TOKEN"),
  );
  /** Only those that flags named. */
  readonly settings: Partial<Settings>;
  readonly remote: string | undefined;
  readonly local: LocalOptions;
  private client: Promise<Client> | undefined;

  constructor(
    readonly install: Install,
    flags: SharedArgs,
    readonly interruption: Interruption,
  ) {
    const { model, effort, supervisor, remote, socket, "base-url": baseUrl } = flags;
    for (const name of ["cwd", "model", "supervisor", "base-url", "socket", "remote"] as const) {
      if (flags[name] === "") throw new OrcaError(texts.emptyFlag({ name }));
    }
    if (remote && (socket ?? baseUrl)) {
      throw new OrcaError(texts.remoteConflict({ flag: socket ? "--socket" : "--base-url" }));
    }
    if (baseUrl) this.env.ORCA_BASE_URL = baseUrl;
    const mode = modeOf(flags);
    this.settings = {
      ...(mode && { mode }),
      ...(model && { model }),
      ...(effort && { effort }),
      ...(supervisor && { supervisor }),
    };
    this.cwd = remote ? (flags.cwd ?? process.cwd()) : localFolder(flags.cwd);
    this.remote = remote;
    this.local = { install, env: this.env, socket: socket && resolve(socket) };
  }

  /** For the `env` parameter of a request. It never leaves this machine. */
  get sessionEnv(): Environment | undefined {
    return this.remote ? undefined : this.env;
  }

  /** The parameters of a request about this folder. */
  get folderParams(): { cwd: string; env: Environment | undefined } {
    return { cwd: this.cwd, env: this.sessionEnv };
  }

  readonly dial: Dial = async (client) => {
    if (!this.remote) return reachDaemon(this.local, client);
    const { remoteDial } = await import("#protocol/node/remote");
    return remoteDial(this.remote, process.env.ORCA_REMOTE_TOKEN)(client);
  };

  /** The command's one client. It starts the daemon if none runs. */
  connect(): Promise<Client> {
    return (this.client ??= Client.open(this.dial, "orca-cli", this.install.build.version));
  }

  async request<Name extends MethodName>(
    method: Name,
    params: Params<Name>,
  ): Promise<Result<Name>> {
    return (await this.connect()).request(method, params);
  }

  /** The session with this id or unique prefix or, without one, this folder's latest. */
  async findSession(id?: string): Promise<SessionSummary> {
    if (id === "") throw new OrcaError(texts.emptySessionId());
    return (await this.connect()).persist("session/find", { id, cwd: this.cwd });
  }
}
