// Switching skills, and writing the user's own.
import { lstat, rm, rmdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { ErrorCode, OrcaError } from "#protocol";
import { settingMessages } from "#protocol/messages/daemon/settings";
import { skillMessages } from "#protocol/messages/daemon/skills";
import { oneAtATime } from "../../../base/async.ts";
import { encodeLike } from "../../../base/encoding.ts";
import { ensureFolder, kindOf, readSmallFile, readTextFile } from "../../../base/files.ts";
import { phraseOf, withoutStop } from "../../../base/phrases.ts";
import { realPathOf } from "../../../base/real-path.ts";
import { replaceFile } from "../../../base/replace-file.ts";
import { decodeText } from "../../../base/text.ts";
import { editUserConfig } from "../../../config/edit.ts";
import { foldersOf } from "../../../config/folders.ts";
import { setSwitch } from "../../../config/switches.ts";
import type { Folder, MethodHandlers } from "../../../session/feature.ts";
import { folderFor } from "../../../session/folder.ts";
import { builtInSkills } from "./built-in.ts";
import { type Catalog, MAX_SKILL_BYTES, type Skill, fileOf, parseSkill } from "./catalog.ts";

const ID = /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}$/u;

const withLineFeeds = (text: string) => text.replaceAll(/\r\n?/g, "\n");

const sourceOf = ({ path, description, body }: Skill) =>
  path
    ? withLineFeeds(readTextFile(path, MAX_SKILL_BYTES) ?? "")
    : `---\ndescription: ${description}\n---\n\n${body}\n`;

function ownPathOf({ id, origin, path }: Skill): string {
  if (origin !== "user" || !path) throw new OrcaError(skillMessages.notUsers({ id }));
  return path;
}

async function check(text: string): Promise<void> {
  if (Buffer.byteLength(text) > MAX_SKILL_BYTES)
    throw new OrcaError(skillMessages.tooLarge({ limit: MAX_SKILL_BYTES / 1024 }));
  await parseSkill(text).catch((error: unknown) => {
    throw new OrcaError(skillMessages.invalid({ cause: withoutStop(phraseOf(error)) }));
  });
}

async function create(folder: Folder, id: string, text: string): Promise<string> {
  if (!ID.test(id)) throw new OrcaError(skillMessages.badId());
  // By the files, since a skill that is broken or overruled is in no catalog.
  const isTaken = foldersOf("skills", folder).some(
    ({ origin, path }) => origin === "user" && (fileOf(path, id) ?? kindOf(join(path, `${id}.md`))),
  );
  if (isTaken) throw new OrcaError(skillMessages.taken({ id }));
  const path = join(folder.config.home, "skills", id, "SKILL.md");
  ensureFolder(dirname(path));
  await replaceFile(realPathOf(path), Buffer.from(text), 0o600);
  return path;
}

/** The file keeps its encoding and its line ends. */
async function change(path: string, text: string, expected: string): Promise<string> {
  const bytes = readSmallFile(path, MAX_SKILL_BYTES) ?? Buffer.alloc(0);
  const old = decodeText(bytes);
  if (withLineFeeds(old) !== expected) throw new OrcaError(skillMessages.changed({ path }));
  const lines = withLineFeeds(text).replaceAll("\n", old.includes("\r\n") ? "\r\n" : "\n");
  await replaceFile(realPathOf(path), encodeLike(bytes, lines));
  return path;
}

async function remove(path: string): Promise<void> {
  if (basename(path).toLowerCase() !== "skill.md") return rm(path);
  // What a link leads to is kept somewhere else, for a reason.
  if ((await lstat(dirname(path))).isSymbolicLink()) return rm(dirname(path));
  await rm(path);
  await rmdir(dirname(path)).catch(() => {}); // It has other files.
}

export function editingMethods(
  home: string,
  load: (folder: Folder) => Promise<Catalog>,
): MethodHandlers {
  async function skillIn(folder: Folder, id: string): Promise<Skill> {
    const skill = (await load(folder)).skills.find((each) => each.id === id);
    if (!skill) throw new OrcaError(skillMessages.notFound({ id }), ErrorCode.notFound);
    return skill;
  }

  return {
    async "skills/enable"({ id, enabled, ...setup }, peer) {
      const folder = await folderFor(home, setup, peer);
      const isBuiltIn = (await skillIn(folder, id)).origin === "built-in";
      const projects = folder.config.project.skills ?? {};
      if (
        enabled &&
        (projects.disabled?.includes(id) || (isBuiltIn && projects.built_in === false))
      )
        throw new OrcaError(settingMessages.offInProject({ name: id }));
      await editUserConfig(home, (file) => {
        if (enabled && isBuiltIn && file.skills?.built_in === false) {
          delete file.skills.built_in;
          for (const other of Object.keys(builtInSkills)) setSwitch(file, "skills", other, false);
        }
        setSwitch(file, "skills", id, enabled);
      });
      return {};
    },

    "skills/read": async ({ id, ...setup }, peer) => ({
      text: sourceOf(await skillIn(await folderFor(home, setup, peer), id)),
    }),

    async "skills/save"({ id, text, replaces, ...setup }, peer) {
      const folder = await folderFor(home, setup, peer);
      await check(text);
      const path = await oneAtATime("skills", async () =>
        replaces === undefined
          ? create(folder, id, text)
          : change(ownPathOf(await skillIn(folder, id)), text, replaces),
      );
      return { path };
    },

    async "skills/remove"({ id, ...setup }, peer) {
      await remove(ownPathOf(await skillIn(await folderFor(home, setup, peer), id)));
      return {};
    },
  };
}
