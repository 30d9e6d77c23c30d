// One try at a reply: the request written, its stream read, and the result judged whole or not.
import type { ToolCallRequest } from "#protocol";
import { providerMessages } from "#protocol/messages/daemon/providers";
import { newId } from "../base/ids.ts";
import type { Phrase } from "../base/phrases.ts";
import { paced } from "../base/steps.ts";
import type { Draft } from "./draft.ts";
import type { Endpoint } from "./endpoint.ts";
import { ModelError } from "./errors.ts";
import { estimatedCounts, unfinishedCounts } from "./estimate.ts";
import { brokenReply, streamFailure } from "./failure.ts";
import { type JsonObject, parseObject } from "./json.ts";
import { isUntaggedCall } from "./markup/written-calls.ts";
import { type Deadlines, type StreamListener, stream } from "./transport.ts";
import type { Message, ModelReply, ModelRequest } from "./types.ts";
import { wires } from "./wires/index.ts";
import type { WireRequest } from "./wires/wire.ts";

const ATTEMPTS_WHEN_USELESS = 3;
/** About a million tokens. A turn's answer joins up to five replies, and must fit a frame twice. */
const MAX_REPLY_MEGABYTES = 4;

const oversizedReply = ({ target }: WireRequest) =>
  new ModelError(
    "other",
    providerMessages.replyTooLarge({ model: target.name, limit: MAX_REPLY_MEGABYTES }),
    providerMessages.askForShorter(),
  );

/** The provider did its part, and the model may do better at another try. */
const uselessReply = (reason: Phrase) =>
  new ModelError("unavailable", reason, providerMessages.rephrase(), {
    maxAttempts: ATTEMPTS_WHEN_USELESS,
  });

/** Fills in `draft`. After a failure it holds the tokens that the provider is likely to bill. */
export async function attemptReply(
  request: ModelRequest & WireRequest,
  endpoint: Endpoint,
  deadlines: Deadlines,
  draft: Draft,
): Promise<ModelReply["finish"]> {
  const wire = wires[endpoint.provider.api];
  const [provider, model] = [endpoint.provider.name, request.target.name];
  const prepared = wire.prepare(request);
  const { path } = prepared;
  const body = await paced(prepared.body);
  const reader = prepared.reader(draft);
  let sawDone = false;
  let escapedBytes = 0;
  const passOn = () => {
    const { text, reasoning, replacesSent } = draft.takeUnsent();
    // In a frame, a control character takes six bytes.
    escapedBytes += Buffer.byteLength(JSON.stringify(text + reasoning)) - '""'.length;
    if (Math.max(escapedBytes, draft.writtenBytes) > MAX_REPLY_MEGABYTES * 2 ** 20)
      throw oversizedReply(request);
    if (replacesSent) request.onRetract?.();
    if (reasoning) request.onReasoning?.(reasoning);
    if (text) request.onText?.(text);
  };
  const readEvent = (event: JsonObject) => {
    try {
      reader.read(event);
    } catch {
      throw brokenReply(
        endpoint,
        providerMessages.foreignEvent({ provider, api: endpoint.provider.api }),
      );
    }
  };

  const exchange = {
    endpoint,
    env: request.access.env,
    path,
    headers: wire.headers(endpoint.key),
    body,
    signal: request.signal,
  };
  const listener: StreamListener = {
    onData(data) {
      if (data.startsWith("[DONE]")) return (sawDone = true);
      const event = parseObject(data);
      // Skipping it could drop part of a call's arguments.
      if (!event) throw brokenReply(endpoint, providerMessages.eventNotJson({ provider }));
      if (event.error || event.type === "error") draft.error = event;
      else readEvent(event);
      if (draft.error) throw streamFailure(endpoint, draft.error);
      return draft.isClosed;
    },
    onJson(json) {
      listener.onData(json);
      return draft.finish !== undefined || draft.hasText;
    },
    onPause() {
      passOn();
      if (draft.isLooping()) throw uselessReply(providerMessages.repeatedItself({ model }));
    },
    onQueued: () => request.onQueued?.(),
  };
  try {
    await stream(exchange, deadlines, listener);
    reader.end(sawDone);
    passOn();
    if (!draft.finish) throw brokenReply(endpoint, providerMessages.endedEarly({ provider }));
  } catch (error) {
    draft.counts = unfinishedCounts(request, draft);
    throw error;
  }
  if (draft.finish === "stop" && !draft.text.trim() && draft.calls.length === 0) {
    draft.counts ??= unfinishedCounts(request, draft);
    throw draft.reasoning.trim()
      ? uselessReply(providerMessages.onlyReasoning({ model }))
      : brokenReply(endpoint, providerMessages.emptyReply({ provider }), ATTEMPTS_WHEN_USELESS);
  }
  const isAnswer = draft.finish === "stop" && draft.calls.length === 0;
  if (isAnswer && isUntaggedCall(draft.text, request.tools)) draft.finish = "malformed_call";
  draft.calls = withDistinctIds(draft.calls, request.messages);
  // Budgets and compaction need a figure even from a server that reports none.
  draft.counts ??= estimatedCounts(request, draft);
  return draft.finish;
}

/** Some servers give no ids, or the same ones in every reply, which other providers then refuse. */
function withDistinctIds(calls: ToolCallRequest[], history: readonly Message[]): ToolCallRequest[] {
  return calls.map((call, index) => {
    const isTaken =
      calls.findIndex(({ id }) => id === call.id) < index ||
      history.some((message) => message.role === "tool" && message.callId === call.id);
    return call.id && !isTaken ? call : { ...call, id: newId("call") };
  });
}
