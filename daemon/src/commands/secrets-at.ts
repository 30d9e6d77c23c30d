import type { Environment } from "#protocol";
import { loadConfig } from "../config/load.ts";
import { type Secrets, secretsOf } from "../policy/secrets.ts";

/** What to mask in output that is read outside any turn. Only the user's config can name a key. */
export const secretsAt = (home: string, workspace: string, env: Environment): Secrets =>
  secretsOf({ workspace, env, config: loadConfig({ home, cwd: home, env }) });
