// What `import ... from "orca"` gives. `protocol/sdk-loader.cjs` loads it.
import { runTurn } from "../actions/run-turn.ts";
import { Client } from "../client/client.ts";
import { followSession } from "../client/follow.ts";
import type { Dial } from "../client/link.ts";
import { connectionTexts } from "../messages/common/connection.ts";
import { findDaemon, reachDaemon } from "./local.ts";
import { remoteDial } from "./remote.ts";
import { ErrorCode, OrcaError } from "../wire/errors.ts";
import type { SessionEvent } from "../wire/events/index.ts";
import { type Install, definedVariables } from "./home.ts";
import type { Params } from "../wire/methods/index.ts";
import type { Environment, InputPart, TurnOptions, TurnResult } from "../wire/shapes.ts";
import { withOwnUmask } from "./umask.ts";

export interface ConnectOptions {
  /** Finds the Orca home, and becomes the environment of sessions. By default, the process's. */
  env?: Partial<Environment>;
  /** `ws://HOST:PORT`, which needs `token`, or `ssh://HOST`. It is sent no environment. */
  remote?: string;
  token?: string;
}

export interface RunOptions extends TurnOptions {
  /** Each event of the turn, once and in order. */
  onEvent?: (event: SessionEvent) => void;
}

export class Orca {
  constructor(
    /** Every method of the protocol, typed. */
    readonly client: Client,
    private readonly openClient: () => Promise<Client>,
    private readonly env: Environment | undefined,
  ) {}

  /** Returns the session's id. Its folder is by default the process's. */
  async createSession(params: Partial<Params<"session/create">> = {}): Promise<string> {
    const request = { cwd: process.cwd(), env: this.env, ...params };
    return (await this.client.persist("session/create", request)).sessionId;
  }

  /**
   * Runs a prompt to its end, through any restart of the daemon. A call that needs approval
   * is refused, unless `unattended` is false: then it waits for any client to answer.
   */
  async run(
    sessionId: string,
    prompt: string | InputPart[],
    { onEvent, ...options }: RunOptions = {},
  ): Promise<TurnResult> {
    // Its own connection, which outlasts `close`.
    const client = await this.openClient();
    try {
      const request = {
        sessionId,
        input: prompt ?? [],
        env: this.env,
        unattended: true,
        ...options,
      };
      return await (await runTurn(client, request)).result((event) => onEvent?.(event));
    } finally {
      client.close();
    }
  }

  /** Sessions and their work stay with the daemon, and a `run` in progress still gets its result. */
  close(): void {
    this.client.close();
  }
}

interface Package {
  version: string;
  /** A program that has the SDK in its bundle may run far from any install. */
  findInstall: (env: Partial<Environment>) => Install | undefined;
}

function localDial(install: Install | undefined, env: Partial<Environment>): Dial {
  if (install) return (info) => reachDaemon({ install, env }, info);
  return async (info) => {
    const link = await findDaemon({ env }, info);
    if (link) return link;
    throw new OrcaError(connectionTexts.nothingToStart(), ErrorCode.disconnected);
  };
}

export const main = ({ version, findInstall }: Package) => ({
  /** Connects to the user's daemon, and starts it if none runs. */
  connect: async ({ env = process.env, remote, token }: ConnectOptions = {}): Promise<Orca> => {
    const dial = remote ? remoteDial(remote, token) : localDial(findInstall(env), env);
    const open = () => Client.open(dial, "orca-sdk", version);
    return new Orca(await open(), open, remote ? undefined : withOwnUmask(definedVariables(env)));
  },
  followSession,
  ErrorCode,
  OrcaError,
});
