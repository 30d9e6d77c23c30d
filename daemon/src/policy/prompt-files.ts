// Which files may go into a prompt as instructions or a skill, where no call is judged or approved.
import { relative, sep } from "node:path";
import { isWithin } from "../base/real-path.ts";
import type { Site } from "./places.ts";
import { mayHoldSecrets } from "./secret-files.ts";
import { mayReadUnasked } from "./visibility.ts";

const prose = /\.mdc?$|rules$/i;

/** Throws, with the reason, for a real path that is restricted or may hold secrets. */
export function requireHarmless(site: Site, path: string): void {
  if (mayHoldSecrets(path) || path.split(sep).includes(".git") || !mayReadUnasked(site, path))
    throw new Error("it is restricted, or may hold secrets");
}

/** Likewise for a file that a project chose, by holding it, including it or linking to it. */
export function requireProjectText(site: Site, path: string): void {
  if (!isWithin(path, site.workspace)) throw new Error("it lies outside the project");
  requireHarmless(site, path);
  // Tools keep their tokens in dotfiles, under more names than any list has.
  const isDotted = relative(site.workspace, path)
    .split(sep)
    .some((name) => name.startsWith("."));
  if (isDotted && !prose.test(path) && !site.config.trusted)
    throw new Error("it is a hidden file, and the folder is not trusted");
}
