// What the model is told of the connections and signals that the sandbox refused a command.
import type { Mode } from "#protocol";
import type { Refusal } from "../../../sandbox/network/policy.ts";

interface Origin {
  startedBy: string;
  sandbox?: Mode;
}

const ESCALATE = "If the task needs that, run it again with `escalate`, which asks the user.";

function sentenceOf(
  kind: Refusal["kind"],
  targets: string,
  { sandbox, startedBy }: Origin,
): string {
  if (sandbox === "plan" && kind !== "signal")
    return `a socket (${targets}): in plan mode, commands are offline.`;
  if (kind === "signal")
    return `a signal to ${targets}: a command may signal only this session's own processes. ${ESCALATE}`;
  if (kind === "listen") return `to listen on port ${targets}, which is Orca's. Use another.`;
  if (kind !== "host")
    return `a connection to ${targets}, which is closed to commands. ${ESCALATE}`;
  const remedy =
    startedBy === "model"
      ? "If the task needs it, run the command again with it in `hosts`, which asks the user."
      : "The user can add it to `sandbox.hosts`.";
  return `a connection to ${targets}: not a listed host. ${remedy}`;
}

/** A line for each kind. */
export function refusalLines(refused: Refusal[], origin: Origin): string[] {
  return [...new Set(refused.map(({ kind }) => kind))].map((kind) => {
    const targets = refused.filter((each) => each.kind === kind).map(({ target }) => target);
    return `[The sandbox refused ${sentenceOf(kind, targets.join(", "), origin)}]`;
  });
}
