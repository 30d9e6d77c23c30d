// The one definition of the guarded files: those that something later runs outside any sandbox.
import { join, relative, sep } from "node:path";
import type { Environment } from "#protocol";
import { isWithin } from "../../base/real-path.ts";
import { repositoryOf } from "../../base/repository.ts";
import { type Places, isWithinAny } from "../places.ts";
import { hasGuardedName } from "./names.ts";
import { type Scope, Survey } from "./survey.ts";

const MAX_WORKSPACES = 64;

/** By workspace. None holds what a command wrote and Orca has yet to judge. */
const accepted = new Map<string, Survey>();

export function scopeOf(places: Places, env: Environment, folders: string[] = []): Scope {
  const { workspace, home } = places;
  const commonDir = repositoryOf(workspace)?.commonDir;
  const ownsGit = commonDir && isWithinAny(workspace, places.writable);
  return {
    workspace,
    home,
    writable: [...places.writable, ...places.temp, ...(ownsGit ? [commonDir] : [])],
    userConfigs: [
      env.GIT_CONFIG_SYSTEM || "/etc/gitconfig",
      join(env.XDG_CONFIG_HOME || join(home, ".config"), "git", "config"),
      env.GIT_CONFIG_GLOBAL || join(home, ".gitconfig"),
    ].map((file) => (file.startsWith(".") ? join(workspace, file) : file)),
    folders,
  };
}

export function acceptSurvey(survey: Survey): Survey {
  const { workspace } = survey.scope;
  accepted.delete(workspace);
  accepted.set(workspace, survey);
  const [oldest] = accepted.keys();
  if (oldest && accepted.size > MAX_WORKSPACES) accepted.delete(oldest);
  return survey;
}

/** The guarded files as they stood when the workspace's last command began or was checked. */
export const acceptedSurvey = (places: Places, env: Environment): Survey =>
  accepted.get(places.workspace) ?? acceptSurvey(new Survey(scopeOf(places, env)));

const current = new WeakMap<Places, Survey>();

/** Whether git, Orca or another tool would later run what is written at this real path. */
export function isProtected(path: string, places: Places): boolean {
  const { workspace } = places;
  const inside = isWithin(path, workspace) ? relative(workspace, path) : path;
  if (hasGuardedName(inside.replaceAll(sep, "/"))) return true;
  let survey = current.get(places) ?? accepted.get(workspace);
  if (!survey?.isCurrent()) survey = new Survey(survey?.scope ?? scopeOf(places, {}));
  current.set(places, survey);
  return isWithinAny(path, [...survey.roots]);
}
