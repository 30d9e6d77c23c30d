// Which shell runs a script, and how the script is handed to it.
import { existsSync } from "node:fs";
import { join, win32 } from "node:path";
import type { Environment } from "#protocol";
import { findProgram } from "../base/find-program.ts";
import type { Program } from "./host-protocol.ts";

/** Before the PATH, on which a project may have a `bash` of its own. macOS's dates from 2007. */
const USUAL_BASHES = ["/opt/homebrew/bin/bash", "/bin/bash"];
/** Linux refuses a variable over 128 KiB, and a character takes up to four bytes. */
const pieceOfScript = /[^]{1,30000}/gu;

let usualBash: string | undefined;

function windowsShell(env: Environment): string {
  const variable = (name: string) =>
    Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1];
  // The bash.exe on the PATH is WSL's, which sees another file system.
  const gitBash = join(variable("PROGRAMFILES") ?? "C:\\Program Files", "Git", "bin", "bash.exe");
  if (existsSync(gitBash)) return gitBash;
  return findProgram("pwsh.exe", variable("PATH")) ?? variable("COMSPEC") ?? "cmd.exe";
}

export function shellOf(env: Environment): string {
  if (env.ORCA_SHELL) return env.ORCA_SHELL;
  if (process.platform === "win32") return windowsShell(env);
  usualBash ??= USUAL_BASHES.find((path) => existsSync(path));
  return usualBash ?? findProgram("bash", env.PATH) ?? "/bin/sh";
}

/** Such as `bash`, `pwsh` or `cmd`. */
export const shellNameOf = (shell: string): string => win32.basename(shell.toLowerCase(), ".exe");

export const isPosixShell = (shell: string): boolean => /^(ba|da|k|z)?sh$/.test(shellNameOf(shell));

export function scriptLaunch(script: string, env: Environment): Omit<Program, "cwd"> {
  const shell = shellOf(env);
  const name = shellNameOf(shell);
  if (name === "cmd")
    return { argv: [shell, "/d", "/s", "/c", `"${script}"`], env, verbatim: true };
  if (name === "pwsh" || name === "powershell") {
    return { argv: [shell, "-NoLogo", "-NoProfile", "-Command", script], env };
  }
  if (!isPosixShell(shell)) return { argv: [shell, "-c", script], env };

  // In the arguments, the script would make `pkill -f word` end the very shell that runs it.
  const pieces = (script.match(pieceOfScript) ?? [""]).map(
    (piece, index) => [`ORCA_SCRIPT_${index}`, piece] as const,
  );
  const names = pieces.map(([variable]) => variable);
  const run = `_orca=$${names.join("$")}; unset ${names.join(" ")}; eval "$_orca"`;
  // Bash reads .bashrc when it takes sshd for its parent, which could bring back a provider's key.
  const flags = name === "bash" ? ["--norc", "-c"] : ["-c"];
  return { argv: [shell, ...flags, run], env: { ...env, ...Object.fromEntries(pieces) } };
}
