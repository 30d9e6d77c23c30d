// Skills: guides that cost a line of the system prompt each, until one is used.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import Type from "typebox";
import { count, optional, text } from "#protocol/wire/schema";
import { ToolError } from "../../../base/tool-error.ts";
import type { Feature, Folder } from "../../../session/feature.ts";
import { folderFor } from "../../../session/folder.ts";
import { defineTool, howToCall } from "../../../tools/tool.ts";
import { typedText } from "../../../turn/prompt.ts";
import type { Turn } from "../../../turn/turn.ts";
import { warnOnce } from "../../../turn/warn-once.ts";
import { type Catalog, type Skill, type SkillFolders, catalogOf } from "./catalog.ts";
import { editingMethods } from "./editing.ts";

const MAX_DESCRIPTION_LENGTH = 1024;
/** Past this, skills are listed by id alone. */
const MAX_LISTING_LENGTH = 16_000;
/** In characters, so that a part in any script fits in a tool's result. */
const PART_LENGTH = 7000;
const MAX_WHOLE_BYTES = 4 * PART_LENGTH;

function listingOf(skills: Skill[]): string {
  let length = 0;
  const lines = skills.toReversed().map(({ id, description }) => {
    const line = `- ${id}: ${description.slice(0, MAX_DESCRIPTION_LENGTH).toWellFormed()}`;
    return (length += line.length) <= MAX_LISTING_LENGTH ? line : `- ${id}`;
  });
  return [
    "# Skills",
    `When one fits the task, read it first, with ${howToCall("read_skill", "id")}.`,
    ...lines,
  ].join("\n");
}

const named = (skills: Skill[], word: string) =>
  skills.find(({ id }) => id === word) ?? skills.find(({ name }) => name === word);

const textOf = ({ path, body }: Skill) =>
  path && basename(path).toLowerCase() === "skill.md"
    ? `${body}\n\n(This skill's own files are in ${dirname(path)})`
    : body;

function partOf(whole: string, part: number): string {
  if (Buffer.byteLength(whole) <= MAX_WHOLE_BYTES) return whole;
  const parts = whole.match(new RegExp(`.{1,${PART_LENGTH}}`, "gsu")) ?? [];
  const advice = part < parts.length ? ` Go on with part=${part + 1}.` : "";
  return `${parts[part - 1] ?? ""}\n[Part ${part} of ${parts.length}.${advice}]`;
}

const mention = /(?:(?<![^\s(])[$@]|^\/)[\p{L}\p{N}][\p{L}\p{N}_-]*(?:\.[\p{L}\p{N}]+)*\/?/gu;

/** `$id` or `@id` anywhere, or `/id` as the first word. An `@` means a file first, if there is one. */
const mentionsIn = (turn: Turn): string[] =>
  [...new Set(typedText(turn).match(mention))]
    .filter((word) => !(word.startsWith("@") && existsSync(join(turn.cwd, word.slice(1)))))
    .map((word) => word.slice(1));

export function skills(home: string, pluginFolders: SkillFolders): Feature {
  const load = (folder: Folder) => catalogOf(folder, pluginFolders(folder));
  const catalogs = new WeakMap<Turn, Promise<Catalog>>();
  const enabledIn = async (turn: Turn) => {
    const catalog = catalogs.get(turn) ?? load(turn);
    catalogs.set(turn, catalog);
    const { skills: all, problems } = await catalog;
    const enabled = all.filter((skill) => skill.enabled);
    return { enabled, offered: enabled.filter(({ isManual }) => !isManual), problems };
  };

  const readSkill = defineTool({
    name: "read_skill",
    description: "Read one of the skills that the system prompt lists.",
    parameters: Type.Object({ id: text(), part: optional(count("For a long skill, from 1")) }),
    concurrent: true,
    intent: ({ id }) => ({ action: "read", target: id }),
    async run({ args, turn }) {
      const { offered } = await enabledIn(turn);
      const skill = named(offered, args.id);
      if (!skill)
        throw new ToolError(
          `There is no skill "${args.id}". The skills: ${offered.map(({ id }) => id).join(", ") || "none"}.`,
        );
      return { output: partOf(turn.secrets.mask(textOf(skill)), args.part || 1) };
    },
  });

  return {
    tools: (turn) => (turn.journal.state.settings.bare ? [] : [readSkill]),

    async systemPrompt(turn) {
      const { bare, tools } = turn.journal.state.settings;
      if (bare || (tools && !tools.includes(readSkill.name))) return undefined;
      const { offered, problems } = await enabledIn(turn);
      warnOnce(turn, problems);
      return offered.length > 0 ? listingOf(offered) : undefined;
    },

    async turnStarted(turn) {
      const words = mentionsIn(turn);
      if (words.length === 0 || turn.journal.state.settings.bare) return;
      const { enabled } = await enabledIn(turn);
      for (const skill of new Set(words.flatMap((word) => named(enabled, word) ?? []))) {
        turn.note("skill", `The user asks for the skill ${skill.id}:\n${textOf(skill)}`, {
          standsFor: "skill",
        });
      }
    },

    // The built-in ones would crowd a menu.
    slashCommands: async (folder, { session }) =>
      (session?.settings.bare ? [] : (await load(folder)).skills)
        .filter(({ enabled, origin }) => enabled && origin !== "built-in")
        .map(({ id, description }) => ({
          name: id,
          kind: "skill",
          description,
          takes: "[task]",
          prompt: `$${id}`,
        })),

    diagnose: async (folder) =>
      (await load(folder)).problems.map((detail) => ({
        name: "skills",
        status: "warning",
        detail,
      })),

    methods: {
      ...editingMethods(home, load),
      async "skills/list"(params, peer) {
        const { skills: all, problems } = await load(await folderFor(home, params, peer));
        return {
          skills: all.map(({ id, description, origin, path, enabled }) => ({
            id,
            description,
            origin,
            path,
            enabled,
          })),
          problems,
        };
      },
    },
  };
}
