// How `[[permissions.rules]]` match tools, commands and paths.
import { isAbsolute, join, relative } from "node:path";
import picomatch from "picomatch";
import { isPlainGlob, plainGlobTest } from "../base/plain-glob.ts";
import { isWithin, realPathOf } from "../base/real-path.ts";
import type { PermissionRule } from "../config/schema.ts";
import { type Places, type WorkspaceSetup, expandHome, placesOf } from "./places.ts";

export type Rule = PermissionRule;

/** Whether a rule holds in the setup's workspace, or in another one that is given. */
export function appliesIn({ folder }: Rule, setup: WorkspaceSetup, workspace?: string): boolean {
  if (folder === undefined) return true;
  const places = placesOf(setup);
  return isWithin(
    workspace ? realPathOf(workspace) : places.workspace,
    realPathOf(expandHome(folder, places.home)),
  );
}

/** The configured rules, less those that are for another folder. */
export const rulesOf = (setup: WorkspaceSetup): Rule[] =>
  (setup.config.permissions?.rules ?? []).filter((rule) => appliesIn(rule, setup));

/** `*` is any text and `\*` is a star. It takes linear time for each star, whatever the input. */
export function matchesWildcards(pattern: string, text: string): boolean {
  const parts = [""];
  for (const [token] of pattern.matchAll(/\\[\\*]|./gs)) {
    if (token === "*") parts.push("");
    else parts[parts.length - 1] += token.slice(-1);
  }
  const [first = "", ...middle] = parts;
  const last = middle.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const part of middle) {
    position = text.indexOf(part, position);
    if (position < 0) return false;
    position += part.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

/** The pattern that matches this text and no other. */
export const exactPattern = (text: string): string => text.replaceAll(/[\\*]/g, "\\$&");

/** `git push *` also covers a bare `git push`. */
export const matchesText = ({ pattern }: Rule, text: string): boolean =>
  pattern === undefined ||
  matchesWildcards(pattern, text) ||
  (pattern.endsWith(" *") && matchesWildcards(pattern.slice(0, -2), text));

/** `mcp__srv`, for a tool of that server. */
export const serverOf = (tool: string): string | undefined => /^(mcp__.+?)__/.exec(tool)?.[1];

export const namesTool = (rule: Rule, tool: string): boolean =>
  matchesWildcards(rule.tool, tool) || rule.tool === serverOf(tool);

/** A tool and those whose work it does. What a user wrote for them holds for it too. */
export const rolesOf = (tool: string): string[] =>
  tool === "apply_patch" ? [tool, "edit", "write_file"] : [tool];

export const coversTool = (rule: Rule, tool: string): boolean =>
  rolesOf(tool).some((role) => namesTool(rule, role));

/** The glob that matches this path and no other. */
export const exactGlob = (path: string): string => path.replaceAll(/[\\*?[\]{}()!+@|"]/g, "\\$&");

type PathTest = (path: string) => boolean;
const pathTests = new WeakMap<Rule, { places: Places; test: PathTest }>();

/**
 * A relative glob starts at the workspace, and a folder covers what is in it. A restriction is read
 * widely: a bare name holds in any folder, and it follows links. An allowance does neither.
 */
function pathTestOf({ pattern = "", decision }: Rule, { home, workspace }: Places): PathTest {
  const restricts = decision !== "allow";
  const glob = expandHome(pattern, exactGlob(home))
    .replace(/^\.\//, "")
    .replace(/(?<=.)\/$/, "");
  const isAnchored = isAbsolute(glob) || glob.startsWith("../");
  const globs = [glob === "." ? "**" : glob];
  if (restricts || glob.startsWith("../")) {
    const { base, glob: rest } = picomatch.scan(glob, { unescape: true });
    const folder = isAbsolute(base) ? base : join(workspace, base);
    globs.push(join(exactGlob(restricts ? realPathOf(folder) : folder), rest));
  }
  if (restricts && !isAnchored && (!glob.includes("/") || glob.startsWith("**"))) {
    globs.push(`**/${glob}`);
  }
  const nocase = restricts && process.platform !== "linux";
  const compile = (list: string[]): PathTest => {
    const all = list.flatMap((each) => [each, `${each}/**`]);
    // A restriction may come from a project that is not trusted.
    return restricts && isPlainGlob(pattern)
      ? plainGlobTest(all, nocase)
      : picomatch(all, { dot: true, nonegate: true, nocase });
  };
  const absolute = compile(globs.filter((each) => isAbsolute(each)));
  const inside = compile(globs.filter((each) => !isAbsolute(each)));
  const anywhere = compile(globs.filter((each) => restricts && each.startsWith("**")));
  return (path) =>
    absolute(path) ||
    (isWithin(path, workspace) ? inside(relative(workspace, path)) : anywhere(path));
}

export function matchesPath(rule: Rule, path: string, places: Places): boolean {
  if (!rule.pattern) return rule.pattern === undefined;
  let compiled = pathTests.get(rule);
  if (compiled?.places !== places) {
    compiled = { places, test: pathTestOf(rule, places) };
    pathTests.set(rule, compiled);
  }
  return compiled.test(path);
}

const toolsByAccess = { read: ["read_file"], write: rolesOf("apply_patch") };
export type Access = keyof typeof toolsByAccess;

export const isAboutAccess = (rule: Rule, access: Access): boolean =>
  toolsByAccess[access].some((tool) => coversTool(rule, tool));

/** A restriction on a path is about the file, so it holds whichever tool reaches for it. */
export const restrictionsOn = (rules: Rule[], access: Access): Rule[] =>
  rules.filter(
    (rule) =>
      rule.decision !== "allow" && rule.pattern !== undefined && isAboutAccess(rule, access),
  );

export const describeRule = ({ tool, pattern }: Rule): string =>
  pattern === undefined ? tool : `${tool} ${JSON.stringify(pattern)}`;
