import { statSync } from "node:fs";
import { type Environment, type Result, messageOf } from "#protocol";
import type { MaybePromise } from "../../../base/async.ts";
import { workspaceOf } from "../../../base/repository.ts";
import { authPathOf } from "../../../config/auth.ts";
import { loadConfig, userConfigPathOf } from "../../../config/load.ts";
import { findKey, howToGiveKey, endpointOf, targetOf, urlOf } from "../../../models/endpoint.ts";
import type { Check, Feature, Folder } from "../../../session/feature.ts";
import { describeTrust } from "./trust.ts";

/** A check that throws has failed, and the others still run. */
async function attempt(name: string, check: () => MaybePromise<Check[]>): Promise<Check[]> {
  try {
    return await check();
  } catch (error) {
    return [{ name, status: "failed", detail: messageOf(error) }];
  }
}

function checkModel(folder: Folder): Check[] {
  const { name, provider } = targetOf(undefined, folder);
  const model: Check = {
    name: "model",
    status: "ok",
    detail: `${name} at ${urlOf(provider, "").origin}`,
  };
  if (provider.api_key_env && !findKey(provider, folder)) {
    return [
      model,
      {
        name: "key",
        status: "failed",
        detail: `There is no API key for ${provider.name}.`,
        fix: howToGiveKey(provider),
      },
    ];
  }
  const { keySource } = endpointOf(provider, folder);
  return [
    model,
    {
      name: "key",
      status: "ok",
      detail: keySource ? `from ${keySource} (not tried)` : "none needed",
    },
  ];
}

function checkAuthFile(home: string): Check[] {
  const path = authPathOf(home);
  const mode = statSync(path, { throwIfNoEntry: false })?.mode ?? 0;
  if (process.platform === "win32" || (mode & 0o077) === 0) return [];
  return [
    {
      name: "key",
      status: "warning",
      detail: `${path} is open to other users.`,
      fix: "Give it mode 600 with chmod.",
    },
  ];
}

function checkTrust(home: string, cwd: string): Check[] {
  const { level, folder } = describeTrust(home, cwd);
  const standing = {
    trusted: "trusted",
    unknown: "not trusted, so only its instructions, skills, and deny and ask rules load",
    untrusted: "marked untrusted, so nothing of its own loads",
  };
  return [{ name: "trust", status: "ok", detail: `${folder} is ${standing[level]}` }];
}

export function diagnose(
  home: string,
  cwd: string,
  env: Environment,
  features: Feature[],
): Promise<Result<"doctor/run">["checks"]> {
  return attempt("config", async () => {
    const config = loadConfig({ home, cwd, env });
    const folder = { cwd, workspace: workspaceOf(cwd), env, config };
    const others = await Promise.all([
      attempt("model", () => checkModel(folder)),
      attempt("key", () => checkAuthFile(home)),
      attempt("trust", () => checkTrust(home, cwd)),
      ...features.map((feature) => attempt("feature", () => feature.diagnose?.(folder) ?? [])),
    ]);
    return [
      { name: "config", status: "ok", detail: userConfigPathOf(home) },
      ...config.warnings.map((detail): Check => ({ name: "config", status: "warning", detail })),
      ...others.flat(),
    ];
  });
}
