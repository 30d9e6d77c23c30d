import { setTimeout as sleep } from "node:timers/promises";
import { Client, statusOf } from "#protocol";
import { texts } from "#protocol/messages/tui/screen";
import { TerminalApp } from "./app/app.ts";
import { openFirst } from "./app/opening.ts";
import { extensions } from "./features/index.ts";
import type { TuiOptions } from "./options.ts";

export type { Opening, TuiOptions } from "./options.ts";

/** A daemon that does not answer must not keep the user from leaving. */
const LEAVE_DEADLINE_MS = 1000;

/** Runs the terminal UI until the user leaves. Resolves to the exit code. */
export async function runTui(options: TuiOptions): Promise<number> {
  const client = await Client.open(options.dial, "orca-tui", options.install.build.version);
  const app = new TerminalApp(options, client, extensions);
  process.on("uncaughtException", (error) => app.fail(error));
  app.terminal.open();
  openFirst(app).catch((error: unknown) => app.fail(error));

  const { code, error } = await app.ended;
  app.terminal.close();
  app.composer.save();
  const left = app.leaveSession().catch(() => !app.session?.isUnused);
  const canReturn = await Promise.race([left, sleep(LEAVE_DEADLINE_MS, true, { ref: false })]);
  client.close();
  const state = app.session?.state;
  if (state && canReturn) {
    const isAtWork = !error && (statusOf(state) !== "idle" || state.tasks.length > 0);
    const attach = isAtWork || options.remote;
    const command = `orca ${attach ? "attach" : "--resume"} ${state.id}`;
    const farewell = isAtWork ? texts.stillRunning : texts.toReturn;
    process.stdout.write(`${farewell({ command })}\n`);
  }
  if (error) throw error;
  return code;
}
