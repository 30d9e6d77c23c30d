// Why a turn ended, was stopped or could not go on.
import { defineMessages } from "../message.ts";

export const turnMessages = defineMessages("daemon.turns", {
  refusal: "The model refused to go on.",
  sameFailingCall: "The model made the same failing call {count} times in a row.",
  failuresInARow: "{count} calls in a row failed. The last was {tool}: {error}",
  unusableReplies: "{count} replies in a row were cut off or held no valid tool call.",
  parentInterrupted: "Its parent was interrupted.",
  turnInterrupted: "Its turn was interrupted.",
  stoppedByUser: "Stopped by the user.",
  workflowEnded: "Its workflow has ended.",
  nothingToRecap: "There is nothing to recap yet.",
  noRecap: "The model wrote no recap.",
  doesNotFit:
    "The request does not fit the model's window, and compacting frees no room. {largestPart} {reason}",
  subagentCompactsItself: "A subagent compacts by itself.",
  nothingToCompact: "There is nothing to compact yet.",
  partRequest: "your request",
  adviceRequest: "Put long text in a file and name the file",
  partSystemPrompt: "the system prompt, with the instruction files and skills",
  adviceSystemPrompt: "Shorten AGENTS.md",
  partTools: "the tool list",
  adviceTools: "Load MCP tools on demand, or narrow the list with --tools",
  partAttachments: "what goes with the request: mentioned files, instructions and Orca's record",
  adviceAttachments: "Mention fewer files, start a new session",
  largestPart:
    "The largest part is {name} (about {tokens} tokens). {advice}, or choose a model with a larger window.",
  clientGone: "Its client has gone.",
  userStoppedIt: "The user stopped it.",
  verifierNotAllowed:
    "The verifier was not allowed to run without a full sandbox, so the work is unchecked. See `orca doctor`.",
  verifierFailed: "The verifier failed: {command}",
  daemonStopped: "The daemon was stopped.",
  archived: "Its session was archived.",
  interrupted: "Interrupted by the user.",
  storeDamaged: "The store was damaged.",
  replaced: "A new prompt took its place.",
  deleted: "Its session was deleted.",
  runEnded: "Its run has ended.",
  internalFailure: "{cause} (see `orca daemon logs`)",
  machineRestarted: "The machine restarted.",
  verifierSandboxed: "The verifier runs in the sandbox, which may have stopped it.",
});
