import { realpathSync, statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { type Environment, OrcaError, type Settings, codeOf } from "#protocol";
import { fileMessages } from "#protocol/messages/daemon/files";
import type { Phrase } from "../base/phrases.ts";
import { workspaceOf } from "../base/repository.ts";
import { defaults } from "../config/defaults.ts";
import { loadConfig } from "../config/load.ts";
import { checkSupervisor, modelAdvice } from "../models/advice.ts";
import type { Runtime } from "./runtime.ts";
import type { Session } from "./session.ts";
import type { Sessions } from "./sessions.ts";

/** The real path of a folder that a client named. */
export function existingFolder(path: string): string {
  if (!isAbsolute(path)) throw new OrcaError(fileMessages.relativeFolder({ path }));
  try {
    const real = realpathSync.native(path);
    if (statSync(real).isDirectory()) return real;
  } catch (error) {
    throw new OrcaError(
      codeOf(error) === "EACCES"
        ? fileMessages.folderUnreadable({ path })
        : fileMessages.folderMissing({ path }),
    );
  }
  throw new OrcaError(fileMessages.notFolder({ name: path }));
}

interface OpenRequest extends Partial<Settings> {
  cwd: string;
  env: Environment;
  title?: string;
  scheduled?: boolean;
}

/** Makes a session whose settings are those asked for, else the configured ones, else the defaults. */
export function openSession(
  sessions: Sessions,
  runtime: Runtime,
  { cwd: folder, env, title, scheduled, ...asked }: OpenRequest,
): { session: Session; provider: string; warnings: Phrase[] } {
  const cwd = existingFolder(folder);
  const config = loadConfig({ home: runtime.home, cwd, env });
  const model = runtime.agent.models.describe(asked.model ?? config.model, { config, env });
  checkSupervisor(asked.supervisor, runtime.agent.models, { config, env });
  const settings = {
    ...asked,
    model: model.name,
    mode: asked.mode ?? config.mode ?? defaults.mode,
    effort: asked.effort ?? config.reasoning_effort ?? defaults.reasoning_effort,
  };
  const session = sessions.create({ cwd, workspace: workspaceOf(cwd), settings, scheduled }, env);
  session.update({ title });
  const choice = modelAdvice(model, (asked.model ?? config.model) !== undefined, config);
  return {
    session,
    provider: model.provider,
    warnings: [...runtime.notices.splice(0), ...config.warnings, ...choice],
  };
}
