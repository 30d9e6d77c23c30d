// What a session's events add up to. The daemon and every client use this one reducer.
import type { StoredEvent } from "../wire/events/index.ts";
import type { InputPart, SessionState, SessionSummary, TaskStatus, Usage } from "../wire/shapes.ts";

const TITLE_LENGTH = 80;

export const noUsage: Usage = {
  inputTokens: 0,
  outputTokens: 0,
  cacheTokens: 0,
  totalTokens: 0,
  estimatedCostUsd: 0,
};

export const addUsage = (a: Usage, b: Usage): Usage => ({
  inputTokens: a.inputTokens + b.inputTokens,
  outputTokens: a.outputTokens + b.outputTokens,
  cacheTokens: a.cacheTokens + b.cacheTokens,
  totalTokens: a.totalTokens + b.totalTokens,
  estimatedCostUsd: a.estimatedCostUsd + b.estimatedCostUsd,
  ...((a.unpriced || b.unpriced) && { unpriced: true }),
});

export const isFinished = (status: TaskStatus): boolean =>
  status !== "queued" && status !== "running";

function textOfPart(part: InputPart): string[] {
  if (part.type !== "context") return part.type === "text" ? [part.text] : [];
  const text = part.text.replace(/\r?\n$/, "");
  return part.source === "stdin"
    ? [`<stdin>\n${text}\n</stdin>`]
    : [`<context source=${JSON.stringify(part.source)}>\n${text}\n</context>`];
}

/** A prompt as the model reads it. */
export const textOfInput = (input: InputPart[]): string => input.flatMap(textOfPart).join("\n\n");

/** Context is inside a text part where an earlier Orca stored it, or a rewind gave it back. */
const contextTag = /(?:^|\n\n)<(?:stdin|context source=".*")>\n/;

/** The user's own words in a prompt. */
export const typedTextOf = (input: InputPart[]): string =>
  input
    .flatMap((part) => (part.type === "text" && part.text.split(contextTag, 1)[0]) || [])
    .join("\n\n");

export const messageIdAt = (seq: number): string => `m${seq}`;

export const isRewound = (state: SessionState, seq: number): boolean =>
  state.rewound.some(({ after, before }) => seq > after && seq < before);

/** Whether the deltas so far are now replaced by a whole reply, or are to be thrown away. */
export const voidsPartialReply = ({ type }: StoredEvent): boolean =>
  type === "model.request.started" ||
  type === "provider.retry" ||
  type === "assistant.deltas.retracted" ||
  type === "model.response.completed" ||
  type === "turn.suspended" ||
  type === "turn.completed";

export function statusOf(state: SessionState): SessionSummary["status"] {
  if (state.turn?.suspended) return "interrupted";
  if (state.approvals.length > 0 || state.questions.length > 0) return "waiting";
  return state.turn || state.queue.length > 0 ? "running" : "idle";
}

export function initialState(id: string, created: StoredEvent<"session.created">): SessionState {
  return {
    id,
    ...created.payload,
    title: "",
    archived: false,
    createdAt: created.at,
    ...noWork,
    rewound: [],
  };
}

const noWork = {
  queue: [],
  turn: undefined,
  lastTurn: undefined,
  proposal: undefined,
  goal: undefined,
  approvals: [],
  questions: [],
  tasks: [],
  usage: noUsage,
};

function titleFrom(input: InputPart[]): string {
  const start = (typedTextOf(input).trim() || textOfInput(input))
    .trimStart()
    .slice(0, TITLE_LENGTH);
  return start.replaceAll(/\s+/g, " ").trim().toWellFormed();
}

/** Never changes `state`, and returns it as it is when the event has no bearing on it. */
export function nextState(state: SessionState, event: StoredEvent): SessionState {
  const { turn } = state;
  const withTurn = (change: Partial<NonNullable<typeof turn>>) =>
    turn ? { ...state, turn: { ...turn, ...change } } : state;
  const queueWithout = (turnId: string) => state.queue.filter((prompt) => prompt.turnId !== turnId);

  switch (event.type) {
    case "session.forked":
      return {
        ...state,
        ...noWork,
        parentId: undefined,
        scheduled: undefined,
        archived: false,
        createdAt: event.at,
      };
    case "session.updated": {
      const { title = state.title, archived = state.archived, settings } = event.payload;
      const proposal = settings?.mode ? undefined : state.proposal;
      return { ...state, title, archived, proposal, settings: { ...state.settings, ...settings } };
    }
    case "session.moved":
      return {
        ...state,
        ...event.payload,
        movedFrom: [...(state.movedFrom ?? []), state.workspace],
      };
    case "conversation.rewound": {
      const rewound = [...state.rewound, { after: event.payload.toSeq, before: event.seq }];
      return {
        ...state,
        rewound,
        plan: event.payload.plan,
        proposal: undefined,
        context: undefined,
      };
    }
    case "prompt.queued":
      return { ...state, queue: [...state.queue, event.payload], proposal: undefined };
    case "prompt.edited": {
      const { turnId, input } = event.payload;
      const queue = state.queue.map((prompt) =>
        prompt.turnId === turnId ? { ...prompt, input, revision: prompt.revision + 1 } : prompt,
      );
      return { ...state, queue };
    }
    case "prompt.removed":
      return { ...state, queue: queueWithout(event.payload.turnId) };
    case "turn.started": {
      const { messageId: _, ...prompt } = event.payload;
      const progress = { requests: 0, toolCalls: 0, usage: noUsage, suspended: false };
      return {
        ...state,
        ...(state.scheduled && state.lastTurn && !prompt.source && { scheduled: undefined }),
        title: state.title || titleFrom(prompt.input),
        queue: queueWithout(prompt.turnId),
        turn: { ...prompt, seq: event.seq, startedAt: event.at, ...progress },
      };
    }
    case "turn.suspended":
      return withTurn({ suspended: true });
    case "turn.resumed":
      return withTurn({ suspended: false, startedAt: event.at, options: event.payload.options });
    case "turn.completed":
      return { ...state, turn: undefined, lastTurn: event.payload };
    case "model.request.started":
      return withTurn({ requests: event.payload.request });
    case "tool.call.started":
      return withTurn({ toolCalls: (turn?.toolCalls ?? 0) + 1 });
    case "usage.updated": {
      const { spent, ...usage } = event.payload;
      const goal =
        state.goal?.status === "active"
          ? { ...state.goal, tokensUsed: state.goal.tokensUsed + spent.usage.totalTokens }
          : state.goal;
      return { ...withTurn({ usage }), usage: addUsage(state.usage, spent.usage), goal };
    }
    case "context.updated":
      return { ...state, context: event.payload };
    case "goal.updated":
      return { ...state, goal: event.payload.goal };
    case "plan.updated":
      return { ...state, plan: event.payload };
    case "plan.proposed":
      return { ...state, proposal: event.payload };
    case "plan.resolved":
      return { ...state, proposal: undefined };
    case "approval.requested":
      return { ...state, approvals: [...state.approvals, event.payload] };
    case "approval.resolved":
      return { ...state, approvals: state.approvals.filter(({ id }) => id !== event.payload.id) };
    case "question.requested":
      return { ...state, questions: [...state.questions, event.payload] };
    case "question.resolved":
      return { ...state, questions: state.questions.filter(({ id }) => id !== event.payload.id) };
    case "task.status.updated": {
      const { task } = event.payload;
      const others = state.tasks.filter(({ id }) => id !== task.id);
      return { ...state, tasks: isFinished(task.status) ? others : [...others, task] };
    }
    default:
      return state;
  }
}
