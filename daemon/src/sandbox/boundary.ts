import { lstatSync } from "node:fs";
import { dirname, sep } from "node:path";
import type { Environment } from "#protocol";
import type { Limits } from "../base/children.ts";
import type { Phrase } from "../base/phrases.ts";
import type { Pass, NetworkPolicy } from "./network/policy.ts";

/** What a command may touch, in real paths. Whatever is not named can be read and not changed. */
export interface Boundary {
  writable: string[];
  /** Writable too, but a backend may offer only some of them. */
  temp: string[];
  /** Parts of writable folders that must not change. */
  frozen: string[];
  hidden: string[];
  /** Parts of hidden folders that may be read. */
  exposed: string[];
  /** Sockets, and folders of them, through which a command could have work done outside. */
  sockets: string[];
}

export interface Launch {
  argv: string[];
  env: Environment;
}

/** What holds one command beyond its files. With no pass from the broker, it reaches nothing. */
export interface Restrictions {
  networkPolicy: Pick<NetworkPolicy, "network" | "sockets" | "closedPorts">;
  pass?: Pass;
  limits: Limits;
}

export interface Backend {
  readonly name: "bubblewrap" | "Landlock" | "Seatbelt";
  /** What it must go without on this machine, for `orca doctor`. */
  readonly lacks?: Phrase;
  /** Whether it can keep a part of a writable folder from changing. */
  readonly canFreeze?: true;
  /** A promise of a mode that it cannot keep with this boundary, as a sentence. */
  gap?(boundary: Boundary): Phrase | undefined;
  /** In two steps, so that the files are looked at while the broker makes out the pass. */
  enclose(boundary: Boundary): (launch: Launch, restrictions: Restrictions) => Launch;
}

/** Runs a trial command, and returns why it failed, if it did. */
export type Trial = (argv: string[]) => Promise<string | undefined>;

/** Root keeps the powers that unpacking archives and working in another user's checkout need. */
export const rootCapabilities = { CAP_CHOWN: 0, CAP_DAC_OVERRIDE: 1, CAP_FOWNER: 3 };

export const isRoot = (): boolean => process.getuid?.() === 0;

export interface Layer {
  path: string;
  access: "write" | "read" | "none";
}

/** The boundary as layers, each of which overrides those before it for all that is under its path. */
export function layersOf({ writable, temp, frozen, hidden, exposed }: Boundary): Layer[] {
  const layers = (paths: string[], access: Layer["access"]) =>
    paths.map((path) => ({ path, access }));
  const all = [
    ...layers(
      exposed.filter((path) => !writable.includes(path)),
      "read",
    ),
    ...layers([...temp, ...writable], "write"),
    ...layers(frozen, "read"),
    ...layers(hidden, "none"),
  ];
  return all.sort((a, b) => a.path.length - b.path.length);
}

/** A command can close a folder for a while, so what cannot be seen may still be there. */
export function mayExist(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return true;
  }
}

/** Gives the access that these layers leave at a path. */
export function accessIn(layers: Layer[]): (path: string) => Layer["access"] {
  const known = new Map(layers.map(({ path, access }) => [path, access]));
  return function find(path): Layer["access"] {
    const access = known.get(path) ?? (path === dirname(path) ? "read" : find(dirname(path)));
    known.set(path, access);
    return access;
  };
}

export const accessAt = (path: string, layers: Layer[]): Layer["access"] => accessIn(layers)(path);

/** The nearest first, and without the top one. */
function foldersAbove(path: string): string[] {
  const folders = [];
  for (let end = path.length; (end = path.lastIndexOf(sep, end - 1)) > 0;)
    folders.push(path.slice(0, end));
  return folders;
}

/** The writable folders above a guarded path. Renaming one would carry the path out of its guard. */
export function foldersToPin(layers: Layer[], matters = (_path: string) => true): string[] {
  const accessOf = accessIn(layers);
  const named = new Set(layers.map(({ path }) => path));
  const pins = new Set<string>();
  const isLoose = (folder: string) =>
    !pins.has(folder) && !named.has(folder) && accessOf(folder) === "write";
  for (const { path, access } of layers) {
    if (access === "write") continue;
    const folders = foldersAbove(path).filter(isLoose);
    if (folders.length > 0 && matters(path)) for (const folder of folders) pins.add(folder);
  }
  return [...pins];
}
