// Asks the shell whether it can parse a script, without running any of it.
import type { Children } from "../base/children.ts";
import { parseScript } from "../policy/shell/script.ts";
import type { WorkspaceSetup } from "../policy/places.ts";
import { isPosixShell, shellNameOf, shellOf } from "./shell.ts";

const TIMEOUT_MS = 5000;
const MAX_MESSAGE_BYTES = 64 * 1024;
const compoundSyntax =
  /[(){}`!<]|\[\[|\]\]|\b(if|then|elif|else|fi|for|select|while|until|do|done|case|in|esac|function|coproc|time)\b/;
/** Escapes, quotes with no command in them, and sums. In a comment, a quote is none. */
const plainText = /\\[^\n]|(?<!\$)'[^']*'|"[^"\\`$]*"|\$\(\([\w +*/%-]*\)\)/g;
const operator = /&&|\|\||\d*>[>&]?|[&|]/g;
const lacksOperand = /(^|[;\n])\s*;|;\s*($|[#\n])/;
/** Bash exits with 0 after some errors in `[[ ]]`, and a mere warning must not stop a script. */
const complaint = /^(?!.*warning: ).*(syntax error|parse error|expected|unmatched)/im;

/** Orca's parser is laxer than the shell only round these forms, so most scripts cost no process. */
export async function mayBeMalformed(script: string): Promise<boolean> {
  const syntax = script.includes("#") ? script : script.replaceAll(plainText, "''");
  return (
    compoundSyntax.test(syntax) ||
    lacksOperand.test(syntax.replaceAll(operator, ";")) ||
    !(await parseScript(script)).parsed
  );
}

/** The shell's own message. Undefined if it has none, or cannot be asked. */
export async function syntaxErrorIn(
  script: string,
  { env, config }: WorkspaceSetup,
  children: Children,
  signal: AbortSignal,
): Promise<string | undefined> {
  const shell = shellOf(env);
  if (!isPosixShell(shell) || !(await mayBeMalformed(script))) return undefined;
  // With -n, `shopt -s extglob` is not run, and the patterns that it allows would be errors.
  const options =
    shellNameOf(shell) === "bash" && script.includes("extglob") ? ["-O", "extglob"] : [];
  const { stderr } = await children.run({
    argv: [shell, ...options, "-n"],
    stdin: script,
    cwd: config.home,
    env: { PATH: env.PATH ?? "", LC_ALL: "C" },
    timeoutMs: TIMEOUT_MS,
    maxOutputBytes: MAX_MESSAGE_BYTES,
    signal,
  });
  const message = stderr.toString().trim();
  return complaint.test(message) ? message : undefined;
}
