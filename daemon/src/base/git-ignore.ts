// Reads git's lists of ignored files, with no process spawned.
import { dirname, join, resolve } from "node:path";
import ignore from "ignore";
import type { Environment } from "#protocol";
import { textOrEmpty } from "./files.ts";
import { isWithin, relativePosix } from "./real-path.ts";
import { ancestorsOf, repositoryOf } from "./repository.ts";

const rulesOf = (files: string[]) =>
  ignore({ ignoreCase: false, allowRelativePaths: true }).add(files.map(textOrEmpty).join("\n"));

export const ignoreRulesIn = (folder: string) =>
  rulesOf([".git/info/exclude", ".gitignore"].map((name) => join(folder, name)));

/** The lists that hold for a whole checkout, and are not part of it. */
function privateLists(root: string, home: string, env: Environment): string[] {
  const own = join(env.XDG_CONFIG_HOME || join(home, ".config"), "git");
  const gitDir = repositoryOf(root)?.commonDir ?? join(root, ".git");
  const named = [join(home, ".gitconfig"), join(own, "config"), join(gitDir, "config")].flatMap(
    (config) =>
      /^[ \t]*excludesfile[ \t]*=[ \t]*"?([^"#;\r\n]+)/im.exec(textOrEmpty(config))?.[1] ?? [],
  );
  return [
    join(own, "ignore"),
    join(gitDir, "info", "exclude"),
    ...named.map((name) =>
      resolve(
        root,
        name.trim().replace(/^~(?=\/)/, () => home),
      ),
    ),
  ];
}

/** Whether any list excludes a file under `root`. Unlike in git, no other list can take that back. */
export function isGitIgnored(path: string, root: string, home: string, env: Environment): boolean {
  const from = (folder: string) => relativePosix(folder, path);
  return (
    privateLists(root, home, env).some((list) => rulesOf([list]).ignores(from(root))) ||
    ancestorsOf(dirname(path)).some(
      (folder) => isWithin(folder, root) && ignoreRulesIn(folder).ignores(from(folder)),
    )
  );
}
