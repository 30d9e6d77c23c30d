import { createHash } from "node:crypto";
import { isAbsolute } from "node:path";
import { ErrorCode, OrcaError } from "#protocol";
import { configMessages } from "#protocol/messages/daemon/config";
import { settingMessages } from "#protocol/messages/daemon/settings";
import { workspaceOf } from "../../../base/repository.ts";
import { editUserConfig } from "../../../config/edit.ts";
import { loadConfig } from "../../../config/load.ts";
import { type Rule, rulesOf } from "../../../policy/rules.ts";
import type { MethodHandlers } from "../../../session/feature.ts";

const idOf = ({ tool, pattern, folder, decision, escalate }: Rule) =>
  createHash("sha256")
    .update(
      JSON.stringify([
        tool,
        pattern,
        folder,
        decision,
        ...(escalate === undefined ? [] : [escalate]),
      ]),
    )
    .digest("hex")
    .slice(0, 8);

export const saveRules = (home: string, rules: Rule[]): Promise<void> =>
  editUserConfig(home, (file) => {
    const saved = ((file.permissions ??= {}).rules ??= []);
    saved.push(...rules.filter((rule) => !saved.some((other) => idOf(other) === idOf(rule))));
  });

export const ruleMethods = (home: string): MethodHandlers => ({
  async "rules/list"({ cwd, env: given }, peer) {
    const env = await peer.environment(given);
    const config = loadConfig({ home, cwd, env });
    const applying = rulesOf({ workspace: workspaceOf(cwd), env, config });
    const all = config.permissions?.rules ?? [];
    const usersCount = all.length - (config.project.permissions?.rules?.length ?? 0);
    const rules = all.map((rule, index) => ({
      id: idOf(rule),
      ...rule,
      origin: index < usersCount ? ("user" as const) : ("project" as const),
      applies: applying.includes(rule),
    }));
    return { rules };
  },

  async "rules/add"(rule) {
    const { tool, pattern, folder = "~" } = rule;
    if (!/^[\w*.-]+$/.test(tool)) throw new OrcaError(settingMessages.badRuleTool());
    if (pattern?.trim() === "") throw new OrcaError(settingMessages.emptyRulePattern());
    if (!isAbsolute(folder) && !/^~($|[\\/])/.test(folder))
      throw new OrcaError(settingMessages.badRuleFolder());
    await saveRules(home, [rule]);
    return { id: idOf(rule) };
  },

  "rules/remove": ({ id }) =>
    editUserConfig(home, (file) => {
      const { permissions = {} } = file;
      const kept = permissions.rules?.filter((rule) => idOf(rule) !== id) ?? [];
      if (kept.length === (permissions.rules?.length ?? 0)) {
        const message = configMessages.noSuchRule({ id });
        throw new OrcaError(message, ErrorCode.notFound);
      }
      if (kept.length > 0) permissions.rules = kept;
      else delete file.permissions;
      return {};
    }),
});
