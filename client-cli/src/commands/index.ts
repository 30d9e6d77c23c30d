import type { Entry } from "../command.ts";

/** In the order of `orca --help`. */
// oxfmt-ignore
export const commands: Entry[] = [
  ["$0 [prompt..]", "Open the terminal UI", async () => (await import("./tui.ts")).tui],
  ["exec [prompt..]", "Run a prompt without the UI", async () => (await import("./exec.ts")).exec],
  ["attach [id]", "Join a live session", async () => (await import("./tui.ts")).attach],
  ["sessions", "List, show, rename, archive, delete or export sessions", async () => (await import("./sessions.ts")).sessions],
  ["send <id> <text..>", "Give a session a prompt, and return", async () => (await import("./control.ts")).send],
  ["wait <id>", "Wait for a session, and print its last answer", async () => (await import("./control.ts")).wait],
  ["stop [id]", "Stop a session's turn, queue and commands", async () => (await import("./control.ts")).stop],
  ["status", "Show what is at work", async () => (await import("./control.ts")).status],
  ["inbox [id]", "List what waits for you", async () => (await import("./inbox.ts")).inbox],
  ["approve <id>", "Allow a call that waits", async () => (await import("./inbox.ts")).approve],
  ["deny <id>", "Refuse a call that waits", async () => (await import("./inbox.ts")).deny],
  ["answer <id> <text..>", "Answer a question", async () => (await import("./inbox.ts")).answer],
  ["app-server", "Serve Orca's protocol on stdio", async () => (await import("./app-server.ts")).appServer],
  [["acp", "acp-bridge"], "Serve the Agent Client Protocol on stdio", async () => (await import("./acp.ts")).acp],
  ["rules", "List or remove permission rules", async () => (await import("./rules.ts")).rules],
  ["workflow", "Run and manage workflows of subagents", async () => (await import("./workflow.ts")).workflow],
  ["login [provider]", "Save a provider's API key", async () => (await import("./login.ts")).login],
  ["config", "Show or change settings", async () => (await import("./config.ts")).config],
  ["trust", "Decide whether a project's own files load", async () => (await import("./trust.ts")).trust],
  ["skills", "List skills", async () => (await import("./skills.ts")).skills],
  ["doctor", "Check the set-up, offline", async () => (await import("./doctor.ts")).doctor],
  ["automation", "Run prompts on a schedule", async () => (await import("./automation.ts")).automation],
  ["memory", "Add, list or forget remembered facts", async () => (await import("./memory.ts")).memory],
  ["search <text..>", "Search the transcripts of all sessions", async () => (await import("./search.ts")).search],
  ["daemon", "Run the daemon in the foreground, or manage it", async () => (await import("./daemon.ts")).daemon],
];
