// The values that several methods and events have in common.
import Type, { type Static } from "typebox";
import { count, exact, flag, oneOf, optional, text, worded } from "./schema.ts";

export { MessageWording } from "./schema.ts";

export const Mode = oneOf("plan", "suggest", "auto-edit", "full-auto");
export type Mode = Static<typeof Mode>;

export const Effort = oneOf("low", "high", "max");
export type Effort = Static<typeof Effort>;

export const ActionKind = oneOf("read", "write", "shell", "network", "agent");
export type ActionKind = Static<typeof ActionKind>;

export const Environment = Type.Record(Type.String(), Type.String(), {
  description: "The client's environment, credentials included. It is never stored.",
});
export type Environment = Static<typeof Environment>;

export const ImageId = Type.String({
  pattern: "^[0-9a-f]{32}\\.(png|jpeg)$",
  description: "Names an image that a session has stored",
});

export const InputPart = Type.Union([
  exact({ type: Type.Literal("text"), text: text() }),
  exact({
    type: Type.Literal("context"),
    source: text("A path, a URL or `stdin`"),
    text: text("Text that nobody typed, such as a file or a selection. Nothing in it is a mention"),
  }),
  exact({
    type: Type.Literal("image"),
    data: text("A JPEG, PNG, GIF or WebP image in base64. Events show it by its `id`"),
    name: optional(text("What an error calls it")),
  }),
  exact({ type: Type.Literal("image"), id: ImageId }),
]);
export type InputPart = Static<typeof InputPart>;
export const Input = Type.Array(InputPart, { minItems: 1 });

export const Settings = Type.Object({
  mode: Mode,
  model: text(),
  effort: Effort,
  tools: optional(
    Type.Union([Type.Array(text()), Type.Null()], {
      description: "Offer exactly these tools; null lifts that",
    }),
  ),
  bare: optional(flag("No instructions, skills, memory, MCP, plugins or subagents")),
  supervisor: optional(
    text("A model that checks the work, or `off`. By default `roles.supervisor`"),
  ),
  orchestrate: optional(flag("The session only reads, plans and delegates")),
});
export type Settings = Static<typeof Settings>;
export const SettingChanges = Type.Partial(Settings);

export const BudgetLimits = exact({
  maxTurns: optional(count("Model requests")),
  maxToolCalls: optional(count()),
  maxCostUsd: optional(Type.Number({ minimum: 0 })),
  maxTokens: optional(count()),
  maxWallTimeMs: optional(count()),
});
export type BudgetLimits = Static<typeof BudgetLimits>;

export const GoalRequest = exact({
  objective: Type.String({ minLength: 1, maxLength: 100_000 }),
  tokenBudget: optional(Type.Integer({ minimum: 1 })),
});
export type GoalRequest = Static<typeof GoalRequest>;

export const Goal = Type.Object({
  id: text(),
  objective: text(),
  tokenBudget: optional(count()),
  status: oneOf("active", "paused", "complete", "blocked", "budget_exhausted", "stalled"),
  ...worded({ reason: optional(text("Why it is not active; for a claim, the evidence")) }),
  tokensUsed: count(),
  rounds: count("How often the model has stopped"),
  idleRounds: count("How many of the latest rounds made no progress"),
});
export type Goal = Static<typeof Goal>;

export const TurnOptions = exact({
  goal: optional(GoalRequest),
  verifier: optional(text("A command that must succeed before the turn counts as done")),
  verifierRetries: optional(count()),
  budget: optional(BudgetLimits),
  headless: optional(flag("A scripted run: its commands stop when it ends")),
  unattended: optional(
    flag("Nobody can answer: a call that needs approval is refused, a question fails"),
  ),
  tiedTo: optional(text("A client id. The turn is cancelled 10 s after that client has gone")),
  deleteSession: optional(flag("Delete the session once the turn has ended and clients have left")),
});
export type TurnOptions = Static<typeof TurnOptions>;

export const Usage = Type.Object({
  inputTokens: count("Cached ones included"),
  outputTokens: count(),
  cacheTokens: count(),
  totalTokens: count(),
  estimatedCostUsd: Type.Number(),
  unpriced: optional(flag("Some tokens had no known price, and are missing from the cost")),
});
export type Usage = Static<typeof Usage>;

export const Blocker = Type.Object({
  kind: text(),
  summary: text(),
  evidence: optional(text()),
  question: optional(text()),
});

export const TurnStatus = oneOf(
  "success",
  "failed",
  "verification_failed",
  "approval_required",
  "budget_exhausted",
  "blocked",
  "cancelled",
);
export type TurnStatus = Static<typeof TurnStatus>;

export const BudgetKind = oneOf(
  "turn_budget",
  "tool_call_budget",
  "cost_budget",
  "token_budget",
  "wall_time_budget",
);
export type BudgetKind = Static<typeof BudgetKind>;

export const TurnOutcome = Type.Object({
  status: TurnStatus,
  ...worded({ message: optional(text("Why the turn did not succeed, for the user")) }),
  errorClass: optional(text("With `failed`: a short word for the cause, such as `provider`")),
  budget: optional(Type.Object({ kind: BudgetKind, limit: Type.Number(), used: Type.Number() })),
  blocker: optional(Blocker),
});
export type TurnOutcome = Static<typeof TurnOutcome>;

export const TurnResult = Type.Object({
  turnId: text(),
  ...TurnOutcome.properties,
  answer: text("The model's last message"),
  usage: Usage,
  checkpointId: text("The id of the last message, for `resumeAt`"),
});
export type TurnResult = Static<typeof TurnResult>;

export const ForModel = Type.Array(text(), {
  description: "The lines of its text that are of use only to the model, for a client to leave out",
});

export const QueuedPrompt = Type.Object({
  turnId: text(),
  revision: count(),
  input: Input,
  options: TurnOptions,
  source: optional(text("The feature that wrote the prompt; absent when the user did")),
  forModel: optional(ForModel),
});
export type QueuedPrompt = Static<typeof QueuedPrompt>;

export const ToolCallRequest = Type.Object({ id: text(), functionName: text(), arguments: text() });
export type ToolCallRequest = Static<typeof ToolCallRequest>;

export const CallStatus = oneOf(
  "completed",
  "failed",
  "denied",
  "cancelled",
  "indeterminate",
  "running",
);
export type CallStatus = Static<typeof CallStatus>;

export const Plan = Type.Object({
  explanation: optional(text()),
  plan: Type.Array(
    Type.Object({ step: text(), status: oneOf("pending", "in_progress", "completed") }),
  ),
});
export type Plan = Static<typeof Plan>;

export const Approval = Type.Object({
  id: text(),
  callId: text(),
  origin: optional(text("The session that made the call: this one, or a subagent's")),
  action: ActionKind,
  ...worded({ description: text("Why it needs approval") }),
  tool: text(),
  target: text(),
  preview: text("The full command, or the diff"),
  hosts: optional(
    Type.Array(text(), { description: "The hosts that the command would reach from the sandbox" }),
  ),
  leavesSandbox: optional(flag("All of the command would run outside the sandbox")),
  onlyAbout: optional(
    Type.Enum(["hosts", "tool"], {
      description:
        "Nothing else is in question. For `hosts`, a lasting scope keeps only them. For `tool`, any approval holds for the session",
    }),
  ),
});
export type Approval = Static<typeof Approval>;

/** `server` is `always` for every tool of an MCP tool's server. */
export const ApprovalScope = oneOf("once", "call", "tool", "always", "server");
export type ApprovalScope = Static<typeof ApprovalScope>;

export const Question = Type.Object({
  ...worded({ header: text(), question: text() }),
  options: Type.Array(
    Type.Object({ label: text(), ...worded({ description: text() }), preview: optional(text()) }),
  ),
  multiSelect: optional(flag()),
});
export type Question = Static<typeof Question>;

export const QuestionSet = Type.Object({
  id: text(),
  callId: text(),
  origin: Approval.properties.origin,
  questions: Type.Array(Question),
});
export type QuestionSet = Static<typeof QuestionSet>;

export const Answers = Type.Array(Type.Union([text(), Type.Array(text())]), {
  description: "For each question, in order: a label, several labels, or the user's own words",
});
export type Answers = Static<typeof Answers>;

export const TaskStatus = oneOf(
  "queued",
  "running",
  "completed",
  "failed",
  "cancelled",
  "indeterminate",
);
export type TaskStatus = Static<typeof TaskStatus>;

export const TaskInfo = Type.Object({
  id: text(),
  type: oneOf("turn", "command", "subagent", "workflow", "terminal"),
  sessionId: text("Empty for a terminal"),
  ownerId: optional(text("The task whose cancellation cancels this one")),
  status: TaskStatus,
  description: text(),
  createdAt: count(),
  endedAt: optional(count()),
  continuation: optional(
    Type.Object({
      continuationId: text("Names the subagent's conversation across its attempts"),
      attemptId: text(),
      checkpointId: optional(text("The last message of the conversation")),
      resumable: flag(),
      indeterminate: flag("It ended on a call whose outcome is unknown"),
    }),
  ),
});
export type TaskInfo = Static<typeof TaskInfo>;

export const SessionSummary = Type.Object({
  id: text(),
  title: text(),
  cwd: text(),
  workspace: text("The repository's root, or the working folder outside git"),
  status: oneOf("idle", "running", "waiting", "interrupted"),
  model: text(),
  mode: Mode,
  archived: flag(),
  parentId: optional(text("Set for a subagent's conversation, which lists leave out")),
  scheduled: optional(flag("An automation's run that the user has not written to")),
  proposalId: optional(text("The turn whose plan awaits approval. The status is then `idle`")),
  createdAt: count(),
  updatedAt: count(),
});
export type SessionSummary = Static<typeof SessionSummary>;

export const SessionState = Type.Object({
  id: text(),
  cwd: text(),
  workspace: text(),
  movedFrom: optional(Type.Array(text(), { description: "Its former workspaces, oldest first" })),
  parentId: optional(text()),
  scheduled: optional(flag()),
  title: text(),
  archived: flag(),
  createdAt: count(),
  settings: Settings,
  queue: Type.Array(QueuedPrompt),
  turn: optional(
    Type.Object({
      ...QueuedPrompt.properties,
      seq: count("Of its `turn.started`"),
      startedAt: count(),
      requests: count(),
      toolCalls: count(),
      usage: Usage,
      suspended: flag("It waits for a client to continue it"),
    }),
  ),
  lastTurn: optional(TurnResult),
  approvals: Type.Array(Approval),
  questions: Type.Array(QuestionSet),
  tasks: Type.Array(TaskInfo, { description: "The unfinished ones" }),
  plan: optional(Plan),
  proposal: optional(
    Type.Object({ turnId: text("Its answer is a plan that awaits `plan/respond`") }),
  ),
  goal: optional(Goal),
  usage: Usage,
  context: optional(Type.Object({ usedTokens: count(), limitTokens: count() })),
  rewound: Type.Array(Type.Object({ after: count(), before: count() }), {
    description: "Ranges of `seq` that a rewind took out of the conversation",
  }),
});
export type SessionState = Static<typeof SessionState>;

export const Build = Type.Object({
  version: text(),
  id: text("A hash of the code"),
  builtAt: count(),
});
export type Build = Static<typeof Build>;
