// The one way from a script to the program that runs it inside its mode's sandbox.
import type { Environment, Mode } from "#protocol";
import type { Children, RunResult, RunSpec } from "../base/children.ts";
import type { Confinement } from "../policy/findings.ts";
import type { Intent } from "../policy/intent.ts";
import type { WorkspaceSetup } from "../policy/places.ts";
import type { Launch } from "../sandbox/boundary.ts";
import { unattended } from "./environment.ts";
import type { Program } from "./host-protocol.ts";
import { scriptLaunch } from "./shell.ts";
import { syntaxErrorIn } from "./syntax.ts";
import { withRipgrep } from "./with-ripgrep.ts";

export type Wrapped = Omit<Program, "cwd">;

export interface Sandboxing {
  confinement(setup: WorkspaceSetup, mode: Mode): Promise<Confinement>;
  /** `launch` runs `script`. Gives nothing on a machine that has no sandbox. */
  wrap(authority: Authority, launch: Launch, script: string): Promise<Wrapped | undefined>;
  /** A word for the model, when this output looks as if the sandbox stopped the command. */
  explain(
    setup: WorkspaceSetup,
    mode: Mode,
    output: string,
    failed: boolean,
  ): Promise<string | undefined>;
  /** Whether the policy let the call with this very intent out of the sandbox. */
  isReleased(intent: Intent): boolean;
}

/** On whose authority a script runs. A running tool call is one. */
export interface Authority {
  turn: WorkspaceSetup & { sessionId: string };
  mode: Mode;
  intent?: Intent;
}

export interface Script {
  script: string;
  cwd: string;
  env: Environment;
}

type RunOptions = Pick<RunSpec, "stdin" | "timeoutMs" | "signal" | "maxOutputBytes">;

export class Launcher {
  constructor(
    private readonly sandboxes: Sandboxing,
    private readonly children: Children,
  ) {}

  /** Whether the mode promises a sandbox that this machine cannot give in full. */
  async fallsShort({ turn, mode }: Authority): Promise<boolean> {
    return mode !== "full-auto" && (await this.sandboxes.confinement(turn, mode)).level !== "full";
  }

  /** Where there is no sandbox, the program is bare, so the policy must have passed the script. */
  async prepare(
    authority: Authority,
    { script, cwd, env }: Script,
  ): Promise<Program & { isSandboxed: boolean }> {
    const { mode, intent } = authority;
    const bare = scriptLaunch(script, env);
    const isFree = mode === "full-auto" || (intent && this.sandboxes.isReleased(intent));
    const wrapped = isFree ? undefined : await this.sandboxes.wrap(authority, bare, script);
    return { ...(wrapped ?? bare), cwd, isSandboxed: wrapped !== undefined };
  }

  syntaxErrorIn(script: string, setup: WorkspaceSetup, signal: AbortSignal) {
    return syntaxErrorIn(script, setup, this.children, signal);
  }

  explain({ turn, mode }: Authority, output: string, failed: boolean) {
    return this.sandboxes.explain(turn, mode, output, failed);
  }

  /** Runs a tool's script to its end. `env` adds to the session's, which has no provider key. */
  async run(
    authority: Authority,
    { script, cwd, env, ...options }: Omit<Script, "env"> & { env?: Environment } & RunOptions,
  ): Promise<RunResult> {
    const whole = { ...(await withRipgrep(authority.turn)), ...unattended, ...env };
    const program = await this.prepare(authority, { script, cwd, env: whole });
    return this.children.run({ ...program, ...options });
  }
}
