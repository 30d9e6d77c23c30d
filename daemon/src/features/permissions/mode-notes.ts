// The system prompt is frozen, so the model learns of its mode from notes.
import type { Mode } from "#protocol";
import type { Projection } from "../../journal/journal.ts";
import type { Turn } from "../../turn/turn.ts";

const SOURCE = "mode";

const notes: Record<Mode, string> = {
  plan: "The mode is now plan. Read and investigate, change nothing, and answer with a plan. Writes are refused, and commands are read-only and offline.",
  suggest:
    "The mode is now suggest. The user approves each edit, and each command that is not plainly read-only.",
  "auto-edit":
    "The mode is now auto-edit. You may edit the workspace and run commands, in a sandbox. Risky commands ask the user.",
  "full-auto":
    "The mode is now full-auto. You may edit files and run commands, with no sandbox and no approvals.",
};

/** The note that the model goes by. Until told otherwise, it assumes that it may work. */
const lastTold: Projection<{ note?: string }> = {
  initial: () => ({}),
  apply(told, { type, payload }) {
    if (type === "context.noted" && payload.source === SOURCE) told.note = payload.text;
    if (type === "session.created" && /auto/.test(payload.settings.mode))
      told.note = notes[payload.settings.mode];
  },
};

export function tellMode(turn: Turn): void {
  const note = notes[turn.journal.state.settings.mode];
  if (turn.journal.project(lastTold).note !== note) turn.note(SOURCE, note, { standsFor: SOURCE });
}
