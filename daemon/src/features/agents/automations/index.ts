import {
  type Automation,
  type Environment,
  MAX_PROMPT_BYTES,
  OrcaError,
  type Params,
  definedVariables,
} from "#protocol";
import { automationMessages } from "#protocol/messages/daemon/automations";
import { sessionMessages } from "#protocol/messages/daemon/sessions";
import { newId } from "../../../base/ids.ts";
import { loadConfig } from "../../../config/load.ts";
import { presetProviders } from "../../../config/providers.ts";
import type { Config } from "../../../config/schema.ts";
import { secretsOf } from "../../../policy/secrets.ts";
import type { Feature, Peer } from "../../../session/feature.ts";
import { existingFolder } from "../../../session/open.ts";
import type { Runtime } from "../../../session/runtime.ts";
import type { Automations, StoredAutomation } from "./automations.ts";
import { loadNextRun } from "./schedule.ts";

const MAX_AUTOMATIONS = 200;
const NAME_LENGTH = 40;

/** How to find programs, and the provider. Without its URL, a saved key would go to another host. */
const keptVariable =
  /^(PATH|SHELL|ORCA_SHELL|TZ|(ORCA|DEEPSEEK)_BASE_URL|(HTTPS?|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS)$/i;

function keptOf(env: Environment): Environment {
  const kept = definedVariables(env, (name) => keptVariable.test(name));
  const withPassword = Object.keys(kept).find((name) =>
    /^(\w+:\/\/)?[^/]*@/.test(kept[name] ?? ""),
  );
  if (!withPassword) return kept;
  throw new OrcaError(automationMessages.holdsPassword({ variable: withPassword }));
}

function lacksSavedKey(config: Config, provider: string): boolean {
  const variable = (config.providers?.[provider] ?? presetProviders[provider])?.api_key_env;
  const inConfig = provider === "deepseek" && config.api_key !== undefined;
  if (variable === undefined || inConfig) return false;
  return !config.savedKeys[variable] && !config.keyStore?.holds(variable);
}

export function automationsFeature({ home, agent }: Runtime, automations: Automations): Feature {
  const infoOf = (stored: StoredAutomation): Automation => {
    const { env: _env, createdAt: _createdAt, ...info } = stored;
    return { ...info, running: automations.isRunning(stored) };
  };

  function refuseUnlessRoomFor(name: string | undefined, replaced?: StoredAutomation): void {
    const all = automations.all().filter((other) => other !== replaced);
    if (all.length >= MAX_AUTOMATIONS)
      throw new OrcaError(automationMessages.tooMany({ limit: MAX_AUTOMATIONS }));
    if (name && name !== replaced?.name && all.some((other) => other.name === name))
      throw new OrcaError(automationMessages.nameTaken({ name }));
  }

  /** With `id`, it takes the place of that one. */
  async function define(request: Params<"automation/add"> & { id?: string }, peer: Peer) {
    const { id, env: given, settings = {}, name, ...definition } = request;
    const [clientEnv, nextRun] = await Promise.all([peer.environment(given), loadNextRun()]);
    const before = id === undefined ? undefined : automations.find(id);
    const cwd = existingFolder(definition.cwd);
    if (!definition.prompt.trim()) throw new OrcaError(sessionMessages.emptyPrompt());
    if (Buffer.byteLength(definition.prompt) > MAX_PROMPT_BYTES)
      throw new OrcaError(automationMessages.promptTooLong({ limit: MAX_PROMPT_BYTES / 2 ** 20 }));
    const nextRunAt = nextRun(definition);
    if (!nextRunAt) throw new OrcaError(automationMessages.neverDue({ cron: definition.cron }));
    refuseUnlessRoomFor(name, before);

    const config = loadConfig({ home, cwd, env: clientEnv });
    const env = before?.env ?? keptOf(clientEnv);
    const model = agent.models.describe(settings.model ?? config.model, {
      config,
      env: clientEnv,
    });
    const prompt = secretsOf({ workspace: cwd, env: clientEnv, config }).mask(definition.prompt);
    const automation: StoredAutomation = {
      id: before?.id ?? newId(),
      name: name ?? prompt.trim().replaceAll(/\s+/g, " ").slice(0, NAME_LENGTH).toWellFormed(),
      ...definition,
      prompt,
      cwd,
      // A later change of the default mode must not give unwatched work more authority.
      settings: {
        ...settings,
        model: model.name,
        mode: settings.mode ?? config.mode ?? "auto-edit",
      },
      env,
      nextRunAt: before?.paused ? undefined : nextRunAt,
      createdAt: before?.createdAt ?? Date.now(),
      paused: before?.paused,
      lastRun: before?.lastRun,
      earlierRuns: before?.earlierRuns,
    };
    automations.save(automation);
    automations.watch();

    const atRun = loadConfig({ home, cwd, env: { ...automations.baseEnv, ...env } });
    const warnings = lacksSavedKey(atRun, model.provider)
      ? [automationMessages.noSavedKey({ provider: model.provider })]
      : [];
    return { automation: infoOf(automation), warnings };
  }

  return {
    start: () => automations.watch(),
    keepsDaemonAlive: () => automations.all().length > 0,
    onEvent({ type, payload }, { id }) {
      if (type === "turn.completed") automations.turnEnded(id, payload);
      if (type === "turn.suspended") automations.turnSuspended(id);
      if (type === "turn.resumed") automations.watchers.tell();
    },

    methods: {
      "automation/add": define,
      "automation/update": define,

      async "automation/pause"({ id, paused }) {
        const nextRun = await loadNextRun();
        const automation = automations.find(id);
        const nextRunAt = paused ? undefined : (automation.nextRunAt ?? nextRun(automation));
        automations.save({ ...automation, paused, nextRunAt });
        automations.watch();
        return {};
      },

      "automation/list"({ watch }, peer) {
        if (watch) automations.watchers.add(peer);
        return { automations: automations.all().map(infoOf) };
      },

      "automation/run": ({ id }) => ({ sessionId: automations.run(automations.find(id)) }),

      "automation/remove"({ id }) {
        automations.remove(automations.find(id).id);
        automations.watch();
        return {};
      },
    },
  };
}
