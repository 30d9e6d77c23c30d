import { statSync } from "node:fs";
import type { Environment } from "#protocol";
import { doctorMessages } from "#protocol/messages/daemon/doctor";
import type { MaybePromise } from "../../../base/async.ts";
import { phraseOf } from "../../../base/phrases.ts";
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
    return [{ name, status: "failed", detail: phraseOf(error) }];
  }
}

function checkModel(folder: Folder): Check[] {
  const { name, provider } = targetOf(undefined, folder);
  const model: Check = {
    name: "model",
    status: "ok",
    detail: doctorMessages.modelAt({ name, origin: urlOf(provider, "").origin }),
  };
  if (provider.api_key_env && !findKey(provider, folder)) {
    return [
      model,
      {
        name: "key",
        status: "failed",
        detail: doctorMessages.noKey({ provider: provider.name }),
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
      detail: keySource ? doctorMessages.keyFrom({ keySource }) : doctorMessages.noKeyNeeded(),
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
      detail: doctorMessages.openToOthers({ path }),
      fix: doctorMessages.chmod(),
    },
  ];
}

function checkTrust(home: string, cwd: string): Check[] {
  const { level, folder } = describeTrust(home, cwd);
  const details = {
    trusted: doctorMessages.trusted({ folder }),
    unknown: doctorMessages.notTrusted({ folder }),
    untrusted: doctorMessages.markedUntrusted({ folder }),
  };
  return [{ name: "trust", status: "ok", detail: details[level] }];
}

export function diagnose(
  home: string,
  cwd: string,
  env: Environment,
  features: Feature[],
): Promise<Check[]> {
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
