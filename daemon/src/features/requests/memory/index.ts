// Facts that outlast a session: written by the user or learned from turns, and recalled when they matter.
import { ErrorCode, OrcaError } from "#protocol";
import { memoryMessages } from "#protocol/messages/daemon/memory";
import { workspaceOf } from "../../../base/repository.ts";
import { otherDefaults } from "../../../config/defaults.ts";
import { loadConfig } from "../../../config/load.ts";
import { defineProjection } from "../../../journal/projection.ts";
import { secretsOf } from "../../../policy/secrets.ts";
import type { Feature, MethodHandlers } from "../../../session/feature.ts";
import { existingFolder } from "../../../session/open.ts";
import type { Runtime } from "../../../session/runtime.ts";
import { typedText } from "../../../turn/prompt.ts";
import type { Turn } from "../../../turn/turn.ts";
import { capture } from "./capture.ts";
import { Facts, MAX_FACT_LENGTH } from "./facts.ts";
import { factsBearingOn } from "./recall.ts";

const SOURCE = "memory";
/** Lets the turn's client finish first. */
const CAPTURE_AFTER_MS = 500;
const HEADING =
  "Remembered from earlier sessions. It may be out of date: the code and the user's words win.";

/** What the model has been told since the last compaction. */
const recalled = defineProjection<{ text: string }>({
  initial: () => ({ text: "" }),
  apply(told, { type, payload }) {
    if (type === "context.noted" && payload.source === SOURCE) told.text += `${payload.text}\n`;
    if (type === "context.compacted") told.text = "";
  },
});

const usesMemory = ({ journal: { state }, config, source }: Turn) =>
  (config.memory ?? otherDefaults.memory) &&
  !state.settings.bare &&
  !state.parentId &&
  source === undefined;

const workspaceAt = (cwd: string) => workspaceOf(existingFolder(cwd));

const memoryMethods = (home: string, facts: Facts): MethodHandlers => ({
  async "memory/add"({ cwd, text: given, scope = "project", env: offered }, peer) {
    const workspace = workspaceAt(cwd);
    const env = await peer.environment(offered);
    if (!given.trim()) throw new OrcaError(memoryMessages.empty());
    if (given.length > MAX_FACT_LENGTH) {
      throw new OrcaError(memoryMessages.tooLong({ limit: MAX_FACT_LENGTH }));
    }
    const secrets = secretsOf({ workspace, env, config: loadConfig({ home, cwd, env }) });
    const text = secrets.mask(given.trim()).toWellFormed();
    return { fact: facts.add(workspace, { scope, text, learned: false }) };
  },

  "memory/list": ({ cwd }) => ({ facts: facts.of(workspaceAt(cwd)) }),

  "memory/forget"({ cwd, id, all }) {
    const workspace = workspaceAt(cwd);
    const forgotten = facts
      .of(workspace)
      .filter((fact) => (id ? fact.id.startsWith(id) : fact.scope === all));
    if (id ? forgotten.length !== 1 : !all) {
      const message = memoryMessages.notFound({ id: id ?? "" });
      throw new OrcaError(message, ErrorCode.notFound);
    }
    facts.forget(workspace, forgotten);
    return { forgotten };
  },
});

export function memory({ home, store, log, agent }: Runtime): Feature {
  const facts = new Facts(store);
  return {
    methods: memoryMethods(home, facts),

    async turnStarted(turn) {
      if (!usesMemory(turn)) return;
      const known = facts
        .of(turn.workspace)
        .filter(({ learned }) => !learned || turn.config.auto_memory !== false);
      if (known.length === 0) return;
      const lines = (await factsBearingOn(typedText(turn), known))
        .map(({ text }) => `- ${text}`)
        .filter((line) => !turn.journal.project(recalled).text.includes(`${line}\n`));
      if (lines.length > 0)
        turn.note(SOURCE, [HEADING, ...lines].join("\n"), { forModel: [HEADING] });
    },

    turnEnded(turn, result) {
      const { config, options, budget } = turn;
      const learns = usesMemory(turn) && config.auto_memory !== false && !options.deleteSession;
      // A request after the turn's end would be spent outside its budget.
      const isCapped = (budget.limits.maxCostUsd ?? budget.limits.maxTokens) !== undefined;
      if (!learns || isCapped || result.status !== "success") return;
      setTimeout(() => {
        capture(turn, result, agent.models, facts).catch((error: unknown) =>
          log.warn({ cause: turn.secrets.mask(String(error)) }, "nothing was learned from a turn"),
        );
      }, CAPTURE_AFTER_MS).unref();
    },
  };
}
