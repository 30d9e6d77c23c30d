// What a checkout holds besides its commits, down through its submodules.
import { join } from "node:path";
import { namesIn } from "../base/files.ts";
import { type Repository, repositoryOf } from "../base/repository.ts";
import { type Git, entriesOf } from "./git.ts";

/** It does not enter submodules, where git would obey a config that an agent can write. */
const STATUS = [
  "status",
  "--porcelain",
  "-z",
  "--no-renames",
  "--ignored",
  "--untracked-files=normal",
  "--ignore-submodules=dirty",
];
const INDEX = ["ls-files", "-z", "--stage"];

/** Names start at the top checkout. That of a folder with no tracked file ends in a slash. */
export interface Contents {
  /** Modified, staged or untracked, outside submodules. */
  changed: string[];
  ignored: string[];
  /** Those whose folder is not empty. `changed` is absent if git cannot be asked safely. */
  submodules: { name: string; gitDir?: string; changed?: string[] }[];
}

function parse(status: string, index: string, prefix: string) {
  const namesOf = (isIgnored: boolean) =>
    entriesOf(status)
      .filter((entry) => entry.startsWith("!!") === isIgnored)
      .map((entry) => prefix + entry.slice(3));
  const links = [...index.matchAll(/(?:^|\0)160000 \w+ \d\t([^\0]+)/g)];
  return {
    changed: namesOf(false),
    ignored: namesOf(true),
    links: links.map(([, name]) => prefix + name),
  };
}

export async function contentsOf(git: Git): Promise<Contents> {
  const top = parse(await git.run(...STATUS), await git.run(...INDEX), "");
  const contents: Contents = { changed: top.changed, ignored: top.ignored, submodules: [] };
  const look = async (repository: Repository, name: string) => {
    const status = await git.inspect(repository, STATUS);
    const index = await git.inspect(repository, INDEX);
    return status === undefined || index === undefined
      ? undefined
      : parse(status, index, `${name}/`);
  };
  // It grows as nested ones are found.
  const names = new Set(top.links);
  for (const name of names) {
    const path = join(git.cwd, name);
    if (namesIn(path).length === 0) continue;
    const repository = repositoryOf(path);
    if (repository?.root !== path) {
      const changed = namesIn(path).map((each) => `${name}/${each}`);
      contents.submodules.push({ name, changed });
      continue;
    }
    const inner = await look(repository, name);
    contents.submodules.push({ name, gitDir: repository.gitDir, changed: inner?.changed });
    contents.ignored = contents.ignored.concat(inner?.ignored ?? []);
    for (const link of inner?.links ?? []) names.add(link);
  }
  return contents;
}
