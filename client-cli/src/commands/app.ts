import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Environment, canOpenBrowser, messageOf, openFileInBrowser } from "#protocol";
import { appTexts } from "#protocol/messages/cli/app";
import { openApp } from "../app-link.ts";
import { command, toggle, word } from "../command.ts";
import { note, print, warn } from "../output.ts";

/** A browser that cannot start says so within this time. One that already runs exits with 0. */
const START_MS = 1000;

async function showWindow([program = "", ...args]: string[], env: Environment): Promise<boolean> {
  const browser = spawn(program, args, { env, stdio: "ignore", detached: true });
  try {
    const [code, signal] = await Promise.race([once(browser, "exit"), sleep(START_MS, [0])]);
    if (code === 0) return true;
    warn(appTexts.windowEnded({ program, status: String(signal ?? code) }));
  } catch (error) {
    warn(appTexts.windowFailed({ program, cause: messageOf(error) }));
  }
  return false;
}

export const app = command({
  operands: { folder: word(appTexts.folderOperand()) },
  flags: { install: toggle(appTexts.installFlag()) },
  async run({ folder = ".", install }, context) {
    const { env } = context;
    if (install) {
      const { installLauncher } = await import("../launcher/install.ts");
      return note(appTexts.installed({ path: installLauncher(context) }));
    }
    const show = canOpenBrowser(env) ? "window" : undefined;
    const { url, file, argv } = await openApp(context, { cwd: resolve(context.cwd, folder), show });
    if (argv && (await showWindow(argv, env))) return;
    if (file) await openFileInBrowser(file, env);
    note(file ? appTexts.opened() : appTexts.noDisplay());
    print(url);
  },
});
