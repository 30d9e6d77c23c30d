import { basename, join } from "node:path";
import { ErrorCode, OrcaError } from "#protocol";
import { namesIn, readTextFile } from "../../base/files.ts";
import { projectFolderOf } from "../../config/project-files.ts";
import type { SessionScope } from "../../turn/turn.ts";

type Place = Pick<SessionScope, "config" | "workspace">;

/** The user's workflows, and a trusted project's in place of any with the same name. */
export function savedWorkflows({ config, workspace }: Place): { name: string; path: string }[] {
  const project = config.trusted ? projectFolderOf(config.home, workspace) : undefined;
  const paths = new Map<string, string>();
  for (const folder of [config.home, project ?? []].flat()) {
    for (const file of namesIn(join(folder, "workflows"))) {
      if (file.endsWith(".js")) paths.set(basename(file, ".js"), join(folder, "workflows", file));
    }
  }
  return [...paths].map(([name, path]) => ({ name, path }));
}

export function savedScript(place: Place, wanted: string): string {
  const saved = savedWorkflows(place);
  const path = saved.find(({ name }) => name === wanted)?.path;
  const source = path && readTextFile(path);
  if (source !== undefined) return source;
  const known = saved.map(({ name }) => name).join(", ") || "none";
  const trust = place.config.trusted
    ? ""
    : " A project's workflows load only once its folder is trusted.";
  throw new OrcaError(
    `There is no workflow "${wanted}". The saved ones: ${known}.${trust}`,
    ErrorCode.notFound,
  );
}
