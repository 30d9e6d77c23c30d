// Where the user and a project keep each kind of file, in what order those load, and on what trust.
import { homedir } from "node:os";
import { join, parse } from "node:path";
import type { Environment } from "#protocol";
import { namesIn } from "../base/files.ts";
import { realPathOf } from "../base/real-path.ts";
import type { Config } from "./schema.ts";

/** A folder in the user's home or in the workspace. Each kind but `instructions` has a subfolder in it. */
interface Root {
  path: string;
  kinds: Kind[];
}

/** Text for the model loads unless the project is marked untrusted. What runs or grants needs trust. */
const needsTrust = {
  instructions: false,
  rules: false,
  skills: false,
  agents: true,
  tools: true,
  workflows: true,
  plugins: true,
};
export type Kind = keyof typeof needsTrust;

const ORCA_HOME = "$ORCA_HOME";
const extensions: Kind[] = ["skills", "agents", "tools", "workflows", "plugins"];

/** From the most general to the most specific, so Orca's own folder follows those that it shares. */
const roots: Record<Source["origin"], Root[]> = {
  user: [
    { path: ".agents", kinds: ["skills"] },
    { path: ORCA_HOME, kinds: ["instructions", ...extensions] },
  ],
  project: [
    { path: ".", kinds: ["instructions"] },
    { path: ".agents", kinds: ["skills"] },
    { path: ".orca", kinds: ["rules", ...extensions] },
  ],
};

export interface Source {
  path: string;
  origin: "user" | "project";
}

interface Place {
  workspace: string;
  env: Environment;
  config: Pick<Config, "home" | "trusted" | "distrusted">;
}

export const projectMayGive = (kind: Kind, { trusted, distrusted }: Place["config"]): boolean =>
  needsTrust[kind] ? trusted : !distrusted;

/** The folders to load, the user's before the project's. They need not exist. */
export function foldersOf(kind: Kind, { workspace, env, config }: Place): Source[] {
  const rootsOf = (origin: Source["origin"], base: string) =>
    roots[origin].map(({ path, kinds }) => ({
      origin,
      path: path === ORCA_HOME ? config.home : join(base, path),
      holdsKind: kinds.includes(kind),
    }));
  const own = rootsOf("user", realPathOf(env.HOME || homedir()));
  // Someone who works in their home folder finds their own folders there, and not a project's.
  const isOwn = (path: string) => own.some((root) => realPathOf(root.path) === realPathOf(path));
  const project = projectMayGive(kind, config) ? rootsOf("project", workspace) : [];
  return [...own, ...project]
    .filter(({ origin, path, holdsKind }) => holdsKind && (origin === "user" || !isOwn(path)))
    .map(({ origin, path }) => ({
      origin,
      path: kind === "instructions" ? path : join(path, kind),
    }));
}

/** The files with this extension, by name. Hidden ones are left out: editors and macOS leave such twins. */
export const filesIn = ({ path }: Source, extension: string): { name: string; path: string }[] =>
  namesIn(path)
    .filter((file) => !file.startsWith(".") && file.toLowerCase().endsWith(extension))
    .map((file) => ({ name: parse(file).name, path: join(path, file) }));
