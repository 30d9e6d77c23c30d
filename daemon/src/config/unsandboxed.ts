// A project's hooks and MCP servers run outside the sandbox, so the user confirms them as they stand.
import { createHash } from "node:crypto";
import { basename, dirname, join, resolve } from "node:path";
import { jsonOrNothing } from "#protocol";
import { namesIn, readSmallFile } from "../base/files.ts";
import { orUndefined } from "../base/or-undefined.ts";
import { isWithin } from "../base/real-path.ts";
import { decodeText } from "../base/text.ts";
import { peekAtConfig, projectFolderOf } from "./project-files.ts";
import { type Table, isTable } from "./toml.ts";

export interface Unsandboxed {
  /** Undefined when the project defines nothing of the kind. */
  digest: string | undefined;
  /** Each command or address, after the file that names it. */
  runs: string[];
  /** The `tool` of each hook that runs before a call, and so may refuse it. */
  guarded: string[];
}

const MAX_DEPTH = 8;
const workspaceVariable =
  /^\$\{?(ORCA_WORKSPACE|ORCA_CWD|PWD|CLAUDE_PROJECT_DIR|workspaceFolder)(:-[^}]*)?\}?/;
const launcher =
  /^(node|deno|bunx?|npx|tsx|uv|run|python[\d.]*|ruby|perl|php|(ba|z|da)?sh|pwsh|env|exec|timeout|source|\.|if|then|else|!)$/;

/** What cannot be read here is reported by the feature that would load it. */
const bytesIfReadable = (path: string) => orUndefined(() => readSmallFile(path));

/** The hooks and servers in a definition file, whatever its layout. A hook may be listed under its event. */
function entriesIn(value: unknown, key = "", depth = 0): Table[] {
  if (isTable(value) && (typeof value.command === "string" || typeof value.url === "string"))
    return [{ event: key, ...value }];
  if (depth >= MAX_DEPTH) return [];
  if (Array.isArray(value)) return value.flatMap((inner) => entriesIn(inner, key, depth + 1));
  return isTable(value)
    ? Object.entries(value).flatMap(([name, inner]) => entriesIn(inner, name, depth + 1))
    : [];
}

const commandOf = ({ command, args, url }: Table): string =>
  typeof command === "string" ? [command, args].flat().join(" ").trim() : String(url);

/** The words of a command line that name what it runs: each program, and what a launcher is given. */
function programsIn(command: string): string[] {
  let folder = "";
  return command.split(/[;&|()`\n]+/).flatMap((part) => {
    const words = (part.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [])
      .map((word) => word.replaceAll(/["']/g, ""))
      .filter((word) => !/^(-|\w+=|[\d.]+[smh]?$)/.test(word));
    if (words[0] === "cd") folder = `${words[1]}/`;
    const end = words.findIndex((word) => !launcher.test(basename(word)));
    return (end < 0 ? words : words.slice(0, end + 1)).flatMap((word) =>
      folder ? [word, folder + word] : word,
    );
  });
}

/** The project's own files that a command runs. What those load in turn is not followed. */
function scriptsOf(command: string, workspace: string, definedIn: string): Buffer[] {
  return programsIn(command).flatMap((word) => {
    const expanded = word
      .replace(/^\$\{?PLUGIN_ROOT\}?/, () => dirname(definedIn))
      .replace(workspaceVariable, ".");
    const path = resolve(workspace, expanded);
    return (isWithin(path, workspace) && bytesIfReadable(path)) || [];
  });
}

export function unsandboxedOf(home: string, workspace: string): Unsandboxed {
  const folder = projectFolderOf(home, workspace);
  const pluginFiles = (folder ? namesIn(join(folder, "plugins")) : []).flatMap((plugin) =>
    ["mcp.json", "hooks.json"].map((name) => `.orca/plugins/${plugin}/${name}`),
  );
  const sources = [".mcp.json", ...pluginFiles].flatMap((name) => {
    const bytes = bytesIfReadable(join(workspace, name));
    return bytes
      ? [{ name, definitions: jsonOrNothing(decodeText(bytes)) ?? decodeText(bytes) }]
      : [];
  });
  const { hooks, mcp_servers, worktrees } = peekAtConfig(folder);
  const setup = isTable(worktrees) ? { command: worktrees.setup } : undefined;
  if (hooks || mcp_servers || setup)
    sources.unshift({ name: ".orca/config.toml", definitions: { hooks, mcp_servers, setup } });
  if (sources.length === 0) return { digest: undefined, runs: [], guarded: [] };

  const hash = createHash("sha256").update(JSON.stringify(sources));
  const runs: string[] = [];
  const guarded: string[] = [];
  for (const { name, definitions } of sources) {
    for (const entry of entriesIn(definitions)) {
      if (entry.event === "pre_tool_use" || entry.event === "before_tool")
        guarded.push(typeof entry.tool === "string" ? entry.tool : "*");
      const command = commandOf(entry);
      runs.push(`${name}: ${command}`);
      for (const script of scriptsOf(command, workspace, join(workspace, name)))
        hash.update("\0").update(script);
    }
  }
  return { digest: hash.digest("hex"), runs, guarded };
}
