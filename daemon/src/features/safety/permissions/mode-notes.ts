// The system prompt is frozen, so the model learns from notes what it may do and who can answer.
import type { Mode } from "#protocol";
import { otherDefaults } from "../../../config/defaults.ts";
import { defineProjection } from "../../../journal/projection.ts";
import { placesOf } from "../../../policy/places.ts";
import { withheldNames } from "../../../policy/secrets/variables.ts";
import type { Turn } from "../../../turn/turn.ts";
import type { Sandboxes } from "./sandboxes.ts";

const SOURCE = "mode";
const MAX_NAMES = 12;

const powers: Record<Mode, string> = {
  plan: "Read and investigate, change nothing, and answer with a plan. Writes are refused, and commands are read-only and offline.",
  suggest: "Each edit needs approval, as does each command that is not plainly read-only.",
  "auto-edit":
    "You may edit the workspace and run commands. Approval is needed to write elsewhere, read credentials, push or publish, or discard the user's uncommitted work.",
  "full-auto": "You may edit files and run commands, with no sandbox and no approvals.",
};

const networkLimits = {
  listed: "limited to localhost, package registries and git remotes; name other hosts in `hosts`",
  true: "on",
  false: "off",
};

async function sandboxLimits(turn: Turn, sandboxes: Sandboxes): Promise<string> {
  if (!(await sandboxes.existsFor(turn)))
    return "This machine has no sandbox, so any command that is not plainly read-only needs approval.";
  const { writable, workspace } = placesOf(turn);
  const folders = writable.map((path) => (path === workspace ? "the workspace" : path));
  const places = [...folders, "temp", "package caches"].join(", ");
  const network =
    networkLimits[`${turn.config.sandbox?.network ?? otherDefaults["sandbox.network"]}`];
  return `Commands run in a sandbox. Writable: ${places}. The home's dot files are hidden, and the network is ${network}.`;
}

function withheldNotes(turn: Turn): string[] {
  const names = withheldNames(turn);
  if (names.length === 0) return [];
  const listed = names.filter((name) => /^\w{1,48}$/.test(name)).slice(0, MAX_NAMES);
  const rest = listed.length < names.length ? ["all in $ORCA_WITHHELD"] : [];
  return [
    `Commands lack these secret variables: ${[...listed, ...rest].join(", ")}. If one is needed, use \`escalate\`, or have the user add it to \`pass_env\`.`,
  ];
}

function audience({ options, journal }: Turn): string {
  if (options.unattended)
    return "Nobody can answer in this run: do not ask questions, and expect a call that needs approval to be refused.";
  const isDetached = options.headless && !options.tiedTo && !journal.state.parentId;
  return isDetached
    ? "The user is away: an approval or a question holds up the work until they return."
    : "The user can answer approvals and questions.";
}

export async function modeNote(turn: Turn, sandboxes: Sandboxes): Promise<string> {
  const { mode } = turn.journal.state.settings;
  const hasLimits = mode === "auto-edit" || mode === "suggest";
  const limits = hasLimits ? [await sandboxLimits(turn, sandboxes)] : [];
  if (mode !== "full-auto" && (await sandboxes.existsFor(turn)))
    limits.push(...withheldNotes(turn));
  return [`The mode is now ${mode}.`, powers[mode], ...limits, audience(turn)].join(" ");
}

const lastTold = defineProjection<{ note?: string }>({
  initial: () => ({}),
  apply(told, { type, payload }) {
    if (type === "context.noted" && payload.source === SOURCE) told.note = payload.text;
  },
});

export function tellMode(turn: Turn, note: string): void {
  if (turn.journal.project(lastTold).note !== turn.secrets.mask(note))
    turn.note(SOURCE, note, { standsFor: SOURCE });
}
