// Starts an agent in a worktree: Orca as a session, another agent's CLI in a terminal.
import {
  type LaunchedWorktree,
  MAX_PROMPT_BYTES,
  OrcaError,
  type Params,
  type Worktree,
} from "#protocol";
import { hostMessages } from "#protocol/messages/daemon/host";
import { sessionMessages } from "#protocol/messages/daemon/sessions";
import { worktreeMessages } from "#protocol/messages/daemon/worktrees";
import { findProgram } from "../../../base/find-program.ts";
import type { Worded } from "../../../base/wordings.ts";
import { onPty } from "../../../commands/environment.ts";
import type { Folder } from "../../../session/feature.ts";
import { existingFolder, openSession } from "../../../session/open.ts";
import type { Runtime } from "../../../session/runtime.ts";
import type { Sessions } from "../../../session/sessions.ts";
import type { Terminals } from "../../work/terminals/terminals.ts";

/** Linux takes at most 128 KiB in one argument. */
const MAX_ARGUMENT_BYTES = 100_000;

type AgentRequest = Pick<
  Params<"worktree/launch">,
  "agent" | "prompt" | "model" | "mode" | "effort"
>;
export type Launch = (worktree: Worktree) => Promise<Worded<LaunchedWorktree>>;

export interface AgentServices {
  runtime: Runtime;
  sessions: Sessions;
  terminals: Terminals;
}

function argumentsOf({ model, prompt }: AgentRequest): string[] {
  // A lone word such as "update" would be read as a subcommand, even after `--`.
  const words = prompt === undefined ? [] : ["--", /\s/.test(prompt) ? prompt : `${prompt} `];
  return [...(model ? [`--model=${model}`] : []), ...words];
}

/** Checks the request now, so that a wrong one is refused before a worktree is made for it. */
export function prepareAgent(
  { runtime, sessions, terminals }: AgentServices,
  request: AgentRequest,
  folder: Folder,
): Launch {
  const { agent = "orca", prompt, model, mode, effort } = request;
  const { env } = folder;
  const maxBytes = agent === "orca" ? MAX_PROMPT_BYTES : MAX_ARGUMENT_BYTES;
  if (prompt?.trim() === "") throw new OrcaError(sessionMessages.emptyPrompt());
  if (Buffer.byteLength(prompt ?? "") > maxBytes)
    throw new OrcaError(worktreeMessages.promptTooLong({ agent, maxBytes }));

  if (agent === "orca") {
    runtime.agent.models.describe(model ?? folder.config.model, folder);
    return async (worktree) => {
      const { session, warnings } = openSession(sessions, runtime, {
        cwd: worktree.path,
        env,
        model,
        mode,
        effort,
      });
      if (prompt !== undefined) {
        session.enqueue({ input: [{ type: "text", text: prompt }] });
        await sessions.keepEnvironment(session);
      }
      return { ...worktree, sessionId: session.id, warnings };
    };
  }

  if (mode ?? effort) throw new OrcaError(worktreeMessages.foreignSettings({ agent }));
  if (!findProgram(agent, env.PATH) && process.platform !== "win32")
    throw new OrcaError(hostMessages.programMissing({ program: agent }));
  return async (worktree) => {
    const cwd = existingFolder(worktree.path);
    const { id } = await terminals.create(
      { argv: [agent, ...argumentsOf(request)], cwd, env: onPty(env) },
      { columns: 120, rows: 40 },
      { title: agent, cwd, kind: "agent", agent },
    );
    return { ...worktree, terminalId: id, warnings: [] };
  };
}
