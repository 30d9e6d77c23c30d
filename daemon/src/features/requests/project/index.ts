// Tells the model where it is, so that its first request need not be spent on finding out.
import { readdirSync } from "node:fs";
import type { Environment } from "#protocol";
import type { Children } from "../../../base/children.ts";
import { repositoryOf } from "../../../base/repository.ts";
import { shellNameOf, shellOf } from "../../../commands/shell.ts";
import { defineProjection } from "../../../journal/projection.ts";
import type { Feature } from "../../../session/feature.ts";
import type { Turn } from "../../../turn/turn.ts";
import { commandsOf, isManifest } from "./commands.ts";
import { branchOf, changesIn } from "./git-state.ts";
import { lostFolder } from "./lost-folder.ts";

const MAX_LISTING_LENGTH = 500;
const systemNames: Partial<Record<NodeJS.Platform, string>> = {
  linux: "Linux",
  darwin: "macOS",
  win32: "Windows",
};

/** The date that the model was last told. */
const told = defineProjection<{ date?: string }>({
  initial: () => ({}),
  apply(value, { type, payload }) {
    if (type === "context.noted" && payload.source === "project")
      value.date = /^Date: (.*)/m.exec(payload.text)?.[1];
  },
});

function today({ TZ: timeZone }: Environment): string {
  const now = new Date();
  try {
    // Swedish dates are written as in ISO 8601.
    if (timeZone) return now.toLocaleDateString("sv", { timeZone });
  } catch {
    // TZ may be a POSIX rule, which only the C library understands.
  }
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

function describeFiles({ cwd, env }: Turn): string[] {
  const entries = readdirSync(cwd, { withFileTypes: true }).filter(({ name }) => name !== ".git");
  const isDotted = (name: string) => Number(name.startsWith("."));
  // What does not fit is cut from the end.
  const rank = (name: string) => (isManifest(name) ? 0 : name.endsWith("/") ? 1 : 2);
  const names = entries
    .map((entry) => entry.name + (entry.isDirectory() ? "/" : ""))
    .sort()
    .sort((a, b) => rank(a) - rank(b) || isDotted(a) - isDotted(b));
  let length = 0;
  const shown = names
    .map((name) => (/^[\p{L}\p{N}_./@+-]+$/u.test(name) ? name : JSON.stringify(name)))
    .filter((name) => (length += Buffer.byteLength(name) + 1) <= MAX_LISTING_LENGTH);
  const rest = names.length > shown.length ? ` and ${names.length - shown.length} more` : "";
  const commands = commandsOf(cwd, names, env.PATH);
  return [
    `Files: ${shown.join(" ") || "none"}${rest}`,
    ...(commands.length > 0 ? [`Likely commands: ${commands.join("; ")}`] : []),
  ];
}

async function describeGit({ cwd, env, signal }: Turn, children: Children): Promise<string[]> {
  const repository = repositoryOf(cwd);
  if (!repository) return ["Git: not a repository"];
  const changes = await changesIn(repository, children, env, signal).catch(() => undefined);
  const root = repository.root === cwd ? undefined : `root ${repository.root}`;
  return [`Git: ${[root, branchOf(repository), changes].filter(Boolean).join(", ")}`];
}

/** A part that cannot be read is left out: the tools will say what is wrong, if it matters. */
const orNothing = (describe: () => Promise<string[]> | string[]) =>
  Promise.resolve()
    .then(describe)
    .catch(() => []);

export const project = (children: Children): Feature => ({
  ...lostFolder,

  async turnStarted(turn) {
    const date = today(turn.env);
    const { date: lastDate } = turn.journal.project(told);
    if (lastDate === date) return;
    if (lastDate) return turn.note("project", `Date: ${date}`, { standsFor: "date" });
    const parts = await Promise.all([
      orNothing(() => [
        `System: ${systemNames[process.platform] ?? process.platform} ${process.arch}, ${shellNameOf(shellOf(turn.env))}`,
      ]),
      orNothing(() => describeGit(turn, children)),
      orNothing(() => describeFiles(turn)),
    ]);
    turn.note("project", [`Date: ${date}`, `Folder: ${turn.cwd}`, ...parts.flat()].join("\n"), {
      standsFor: "project",
    });
  },
});
