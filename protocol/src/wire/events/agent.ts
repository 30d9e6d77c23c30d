import Type from "typebox";
import { count, flag, liveEvent, optional, storedEvent, text, worded } from "../schema.ts";
import {
  ActionKind,
  CallStatus,
  ForModel,
  ImageId,
  Mode,
  Plan,
  ToolCallRequest,
  Usage,
} from "../shapes.ts";
import { CallDetails } from "./call-details.ts";

const delta = {
  turnId: text(),
  text: text(),
  offset: count("How much of this reply's text came before, in UTF-16 units"),
};
const nullable = <Schema extends Type.TSchema>(schema: Schema) => Type.Union([schema, Type.Null()]);

export const agentEvents = {
  "context.frozen": storedEvent("The system prompt and the tool list of every later request.", {
    system: text(),
    tools: Type.Array(
      Type.Object({
        name: text(),
        description: text(),
        parameters: Type.Record(text(), Type.Unknown()),
      }),
    ),
  }),
  "context.noted": storedEvent("A message from Orca joins the next model request.", {
    source: text("What wrote it, such as `verifier`"),
    text: text(),
    forModel: optional(ForModel),
    images: optional(Type.Array(ImageId)),
    wakes: optional(flag("The turn does not end until the model has answered it")),
    standsFor: optional(text("A topic. The latest note on each is repeated after a compaction")),
    unlessShown: optional(flag("It is dropped if a tool result gives the same text first")),
  }),
  "context.updated": storedEvent("How full the model's window is.", {
    usedTokens: count(),
    limitTokens: count(),
  }),

  "model.request.started": storedEvent("A request is sent. Any partial reply is void.", {
    turnId: text(),
    request: count("Its number in the turn, from 1"),
    model: text(),
  }),
  "assistant.reasoning.delta": liveEvent("More of the model's reasoning.", delta),
  "assistant.message.delta": liveEvent("More of the model's reply.", delta),
  "provider.retry": storedEvent("The request will be sent again. Any partial reply is void.", {
    attempt: count(),
    maxAttempts: count(),
    delayMs: count(),
    ...worded({ reason: text() }),
  }),
  "assistant.deltas.retracted": storedEvent(
    "A late `</think>`, or the lack of one, showed reasoning and reply to be mixed up. Any partial reply is void, and is sent again.",
    { turnId: text() },
  ),
  "provider.queued": liveEvent("The provider has the request and has not begun on it.", {}),
  "model.response.completed": storedEvent("The model's whole reply, or as much as it wrote.", {
    turnId: text(),
    messageId: text(),
    model: text(),
    assistantContent: text(),
    assistantReasoning: text(),
    toolCalls: Type.Array(ToolCallRequest),
    cutOff: optional(flag("The output limit ended the reply, so its calls do not run")),
    interrupted: optional(flag("The turn was stopped during the reply. This is its text so far")),
    opaque: optional(Type.Unknown({ description: "Reasoning state that the provider wants back" })),
  }),
  "usage.updated": storedEvent("The turn's running totals, and the request that raised them.", {
    ...Usage.properties,
    spent: Type.Object({ role: text(), model: text(), usage: Usage }),
  }),

  "tool.call.split": storedEvent(
    "A call goes on as these steps, up to the first that does not complete. The model gets their results as one.",
    { id: text(), steps: Type.Array(ToolCallRequest) },
  ),
  "tool.call.requested": storedEvent("The model asked for a call.", {
    id: text(),
    name: text(),
    action: ActionKind,
    target: text(),
    rawArguments: text(),
  }),
  "tool.call.started": storedEvent("A call is allowed and about to run.", {
    id: text(),
    taskId: text("The id of the task that it starts, if it starts one"),
    mode: Mode,
    arguments: optional(Type.Unknown({ description: "Present when a hook rewrote them" })),
  }),
  "tool.output.delta": liveEvent("More output of a running call.", { id: text(), chunk: text() }),
  "tool.call.completed": storedEvent("A call's result, as the model sees it.", {
    id: text(),
    name: text(),
    status: CallStatus,
    output: text(),
    error: nullable(text()),
    exitCode: nullable(Type.Integer()),
    truncated: flag(),
    details: optional(CallDetails),
    diff: optional(text()),
    ...worded({
      warnings: optional(Type.Array(text(), { description: "To show beside the diff" })),
    }),
    images: optional(Type.Array(ImageId)),
  }),

  "plan.updated": storedEvent("The model's checklist.", Plan.properties),
  "verification.started": storedEvent("The verifier runs.", { command: text(), taskId: text() }),
  "verification.completed": storedEvent("The verifier's result.", {
    command: text(),
    success: flag(),
    exitCode: nullable(Type.Integer()),
    stdout: text(),
    stderr: text(),
  }),
};
