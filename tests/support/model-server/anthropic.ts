// Anthropic Messages, with thinking that is bound to everything before it.
import { createHash } from "node:crypto";
import { halves, namedFrame, textIn } from "./frames.ts";

const blocksOf = ({ content }) =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;
const ofType = (message, wanted) =>
  message ? blocksOf(message).filter(({ type }) => type === wanted) : [];

/** Cache markers may move without breaking a signature. */
const fingerprint = (...parts) =>
  createHash("sha256")
    .update(JSON.stringify(parts, (key, value) => (key === "cache_control" ? undefined : value)))
    .digest("hex");

function settingsFault({ body, headers, text, model }) {
  const { max_tokens, thinking, tools = [] } = body;
  if (!headers["anthropic-version"]) return "anthropic-version: header is required";
  if (!max_tokens) return "max_tokens: Field required";
  if ("temperature" in body) return "temperature: Extra inputs are not permitted";
  const takesBudget = /claude-\w+-4-5/.test(model);
  if (thinking && thinking.type !== (takesBudget ? "enabled" : "adaptive"))
    return `"thinking.type.${thinking.type}" is not supported for this model.`;
  if (takesBudget && body.output_config?.effort) return "This model does not support effort.";
  if (
    takesBudget &&
    thinking &&
    !(thinking.budget_tokens >= 1024 && thinking.budget_tokens < max_tokens)
  )
    return "`max_tokens` must be greater than `thinking.budget_tokens`.";
  const markers = text.split('"cache_control":').length - 1;
  if (markers > 4)
    return `A maximum of 4 blocks with cache_control may be provided. Found ${markers}.`;
  if (tools.some(({ input_schema: { oneOf, allOf, anyOf } }) => oneOf ?? allOf ?? anyOf))
    return "input_schema does not support oneOf, allOf, or anyOf at the top level";
}

function blockFault(block) {
  if (block.type === "text" && !block.text.trim())
    return "text content blocks must contain non-whitespace text";
  if (block.type === "tool_use" && !/^[\w-]+$/.test(block.id))
    return "tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'";
  if (block.type === "thinking" && block.cache_control)
    return "thinking.cache_control: Extra inputs are not permitted";
  if (block.type === "tool_result") return blocksOf(block).map(blockFault).find(Boolean);
}

function messageFault(message, index, messages) {
  const blocks = blocksOf(message);
  if (blocks.length === 0) return "all messages must have non-empty content";
  if (blocks.at(-1).type === "thinking")
    return "The final block in an assistant message cannot be `thinking`.";
  const calls = ofType(message, "tool_use");
  const answers = messages[index + 1] ? blocksOf(messages[index + 1]).slice(0, calls.length) : [];
  const open = calls.find(({ id }) => !answers.some((answer) => answer.tool_use_id === id));
  const unanswered = open ?? (blocks.at(-1).type === "tool_use" ? undefined : calls[0]);
  if (unanswered)
    return `tool_use ids were found without tool_result blocks immediately after: ${unanswered.id}`;
  const asked = ofType(messages[index - 1], "tool_use").map(({ id }) => id);
  const orphan = ofType(message, "tool_result").find((each) => !asked.includes(each.tool_use_id));
  if (orphan) return `unexpected tool_use_id found in tool_result blocks: ${orphan.tool_use_id}`;
  return blocks.map(blockFault).find(Boolean);
}

function thinkingFault({ system, tools, messages, model }, issued) {
  for (const [index, message] of messages.entries()) {
    for (const { signature, thinking } of ofType(message, "thinking")) {
      const fault = `messages.${index}.content.0: Invalid \`signature\` in \`thinking\` block.`;
      const given = issued.get(signature);
      if (given?.thinking !== thinking || given.model !== model) return fault;
      if (given.prefix !== fingerprint(system, tools, messages.slice(0, index)))
        return `${fault} The block is bound to a different conversation.`;
    }
  }
}

export const anthropicApi = {
  name: "anthropic",
  route: /\/v1\/messages$/,
  error: (_status, message) => ({
    type: "error",
    error: { type: "invalid_request_error", message },
  }),

  summarise({ tools = [], messages = [] }) {
    const users = messages.filter(({ role }) => role === "user");
    const results = users.flatMap((message) => ofType(message, "tool_result"));
    return {
      tools: tools.map(({ name }) => name),
      results: results.map(({ content }) => textIn(content)),
      said: users.map(({ content }) => textIn(content)).filter(Boolean),
      images: users
        .flatMap((message) => [message, ...ofType(message, "tool_result")])
        .flatMap((holder) => ofType(holder, "image"))
        .map(({ source }) => Buffer.from(source.data, "base64")),
    };
  },

  refusal(request, issued) {
    const { messages = [] } = request.body;
    if (messages.at(-1)?.role !== "user") return "The conversation must end with a user message.";
    const ids = messages.flatMap((message) => ofType(message, "tool_use")).map(({ id }) => id);
    if (new Set(ids).size < ids.length) return "`tool_use` ids must be unique";
    return (
      settingsFault(request) ??
      messages.map(messageFault).find(Boolean) ??
      thinkingFault(request.body, issued)
    );
  },

  *stream({ reasoning, chunks, calls, finish, usage }, { request, issued, nextId }) {
    const { system, tools, messages, model } = request.body;
    const blocks = [];
    if (reasoning !== undefined) {
      const signature = `signature-${nextId()}`;
      const prefix = fingerprint(system, tools, messages);
      issued.set(signature, { thinking: reasoning, model, prefix });
      blocks.push([
        { type: "thinking", thinking: "", signature: "" },
        ...halves(reasoning).map((thinking) => ({ type: "thinking_delta", thinking })),
        { type: "signature_delta", signature },
      ]);
    }
    if (chunks.length > 0)
      blocks.push([
        { type: "text", text: "" },
        ...chunks.map((text) => ({ type: "text_delta", text })),
      ]);
    for (const { name, json } of calls) {
      const pieces = json === "{}" ? [""] : halves(json);
      blocks.push([
        { type: "tool_use", id: `toolu_${nextId()}`, name, input: {} },
        ...pieces.map((partial_json) => ({ type: "input_json_delta", partial_json })),
      ]);
    }
    const { output_tokens = 10, ...input } = usage ?? {
      input_tokens: 40,
      cache_read_input_tokens: 60,
    };
    yield namedFrame("message_start", {
      message: { model, usage: { ...input, output_tokens: 1 } },
    });
    yield namedFrame("ping");
    for (const [index, [content_block, ...deltas]] of blocks.entries()) {
      yield namedFrame("content_block_start", { index, content_block });
      for (const delta of deltas) yield namedFrame("content_block_delta", { index, delta });
      yield namedFrame("content_block_stop", { index });
    }
    yield namedFrame("message_delta", {
      delta: { stop_reason: finish ?? (calls.length > 0 ? "tool_use" : "end_turn") },
      usage: { input_tokens: null, output_tokens },
    });
    yield namedFrame("message_stop");
  },
};
