import { shortPath } from "../text/short-path.ts";
import { type Line, accent, bold, muted } from "../text/styled.ts";

/** A dorsal fin, beside the version and the folder. */
export const banner = (version: string, cwd: string): Line[] => [
  [],
  [accent("    ▄█▀   "), bold("Orca"), muted(` ${version}`)],
  [accent("  ▄███▄▄  "), muted(shortPath(cwd))],
];
