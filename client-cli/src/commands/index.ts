import type { Entry } from "../command.ts";

/** In the order of `orca --help`. */
// oxfmt-ignore
export const commands: Entry[] = [
  ["$0 [prompt..]", "Open the terminal UI", async () => (await import("./tui.ts")).tui],
  ["exec [prompt..]", "Run a prompt without the UI", async () => (await import("./exec.ts")).exec],
  ["attach [id]", "Join a live session", async () => (await import("./tui.ts")).attach],
  ["sessions", "List, show, rename, archive, delete or export sessions", async () => (await import("./sessions.ts")).sessions],
  ["daemon", "Run the daemon in the foreground, or manage it", async () => (await import("./daemon.ts")).daemon],
];
