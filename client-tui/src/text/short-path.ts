import { homedir } from "node:os";
import { sep } from "node:path";

export const shortPath = (path: string): string =>
  (path + sep).startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;
