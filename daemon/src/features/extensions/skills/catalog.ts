// Finds the skills of a folder. Of two with one id, the one found later wins, if it is trusted.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { OrcaError, type Result } from "#protocol";
import { extensionMessages } from "#protocol/messages/daemon/extensions";
import { namesIn, readTextFile, whyUnreadable } from "../../../base/files.ts";
import { splitFrontMatter } from "../../../base/front-matter.ts";
import type { Phrase } from "../../../base/phrases.ts";
import { realPathOf } from "../../../base/real-path.ts";
import { otherDefaults } from "../../../config/defaults.ts";
import { type Source, foldersOf } from "../../../config/folders.ts";
import { requireProjectText } from "../../../policy/prompt-files.ts";
import { mayReadUnasked } from "../../../policy/visibility.ts";
import type { Folder } from "../../../session/feature.ts";
import { builtInSkills } from "./built-in.ts";

export const MAX_SKILL_BYTES = 256 * 1024;
const MAX_SKILLS_PER_FOLDER = 500;
const KEYS = ["name", "description", "disable-model-invocation"];

export type Skill = Result<"skills/list">["skills"][number] & {
  name: string;
  body: string;
  /** Only the user may start it. */
  isManual?: boolean;
};

export interface Catalog {
  skills: Skill[];
  problems: Phrase[];
}

/** More folders of skills, such as those of plugins. */
export type SkillFolders = (folder: Folder) => Source[];

export function fileOf(source: string, entry: string): { id: string; path: string } | undefined {
  const inFolder = ["SKILL.md", "skill.md"]
    .map((name) => join(source, entry, name))
    .find(existsSync);
  if (inFolder) return { id: entry, path: inFolder };
  const isSkill = entry.endsWith(".md") && !/^(\.|readme\.md$)/i.test(entry);
  return isSkill ? { id: entry.slice(0, -".md".length), path: join(source, entry) } : undefined;
}

export async function parseSkill(text: string) {
  const { fields, body } = await splitFrontMatter(text, KEYS);
  const description =
    typeof fields.description === "string" ? fields.description.replaceAll(/\s+/g, " ").trim() : "";
  if (!description) throw new OrcaError(extensionMessages.skillNeedsDescription());
  const name = typeof fields.name === "string" ? fields.name : undefined;
  return {
    name,
    description,
    body,
    isManual: /^(true|yes|on)$/i.test(String(fields["disable-model-invocation"])),
  };
}

/** `admit` throws for a real path that must not be read. */
export async function readSkills(source: string, admit?: (realPath: string) => void) {
  const files = namesIn(source).flatMap((entry) => fileOf(source, entry) ?? []);
  const skills: Omit<Skill, "origin" | "enabled">[] = [];
  const problems: Phrase[] = [];
  if (files.length > MAX_SKILLS_PER_FOLDER)
    problems.push(extensionMessages.tooManySkills({ limit: MAX_SKILLS_PER_FOLDER, source }));
  for (const { id, path } of files.slice(0, MAX_SKILLS_PER_FOLDER)) {
    try {
      admit?.(realPathOf(path));
      const { name = id, ...content } = await parseSkill(readTextFile(path, MAX_SKILL_BYTES) ?? "");
      skills.push({ id, name, ...content, path });
    } catch (error) {
      const cause = whyUnreadable(error);
      problems.push(extensionMessages.skillSkipped({ path, cause }));
    }
  }
  return { skills, problems, ids: files.map(({ id }) => id) };
}

export async function catalogOf(folder: Folder, plugins: Source[]): Promise<Catalog> {
  const { disabled = [], built_in: hasBuiltIn = otherDefaults["skills.built_in"] } =
    folder.config.skills ?? {};
  const byId = new Map<string, Skill>();
  const problems: Phrase[] = [];
  for (const [id, [description, body]] of Object.entries(builtInSkills)) {
    const enabled = hasBuiltIn && !disabled.includes(id);
    byId.set(id, { id, name: id, description, body: body.trim(), origin: "built-in", enabled });
  }
  // Skills that were skipped count too, or a project could deny the user's and then take its place.
  const taken = new Set(byId.keys());
  const isTaken = (word: string) => taken.has(word.toLowerCase());
  for (const source of [...plugins, ...foldersOf("skills", folder)]) {
    const isProjects = source.origin === "project";
    const origin = plugins.includes(source) ? "plugin" : source.origin;
    const found = await readSkills(source.path, (realPath) => {
      if (isProjects) requireProjectText(folder, realPath);
      else if (!mayReadUnasked(folder, realPath))
        throw new OrcaError(extensionMessages.skillRestricted());
    });
    problems.push(...found.problems);
    if (!isProjects) {
      for (const word of [...found.ids, ...found.skills.map(({ name }) => name)])
        taken.add(word.toLowerCase());
    }
    for (const skill of found.skills) {
      if (isProjects && !folder.config.trusted && [skill.id, skill.name].some(isTaken)) {
        problems.push(extensionMessages.skillWouldReplace({ path: skill.path ?? skill.id }));
      } else byId.set(skill.id, { ...skill, origin, enabled: !disabled.includes(skill.id) });
    }
  }
  return { skills: [...byId.values()], problems };
}
