import { pathToFileURL } from "node:url";
import type { Environment } from "../wire/shapes.ts";

function openerFor(env: Partial<Environment>): string[] | undefined {
  if (env.BROWSER) return [env.BROWSER];
  if (env.SSH_CONNECTION) return undefined;
  if (process.platform === "darwin") return ["open"];
  if (process.platform === "win32") return ["rundll32", "url.dll,FileProtocolHandler"];
  return env.DISPLAY || env.WAYLAND_DISPLAY ? ["xdg-open"] : undefined;
}

/** Tries to show a web page. There may be no browser, so the user must be given the URL too. */
export async function openInBrowser(url: string, env: Partial<Environment>): Promise<void> {
  if (/^https?:\/\//.test(url)) await open(url, env);
}

export const canOpenBrowser = (env: Partial<Environment>): boolean => openerFor(env) !== undefined;

/** For a page that Orca wrote itself. */
export const openFileInBrowser = (path: string, env: Partial<Environment>): Promise<void> =>
  open(pathToFileURL(path).href, env);

async function open(url: string, env: Partial<Environment>): Promise<void> {
  const [program, ...args] = openerFor(env) ?? [];
  if (!program) return;
  const { spawn } = await import("node:child_process");
  spawn(program, [...args, url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
