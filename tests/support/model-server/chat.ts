// Chat Completions. A model whose name starts with "deepseek" is also held to DeepSeek's own rules.
import { bytesOfDataUrl, dataFrame, halves, textIn } from "./frames.ts";

const UNANSWERED =
  "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'";
const ROLES = ["system", "user", "assistant", "tool", "latest_reminder"];
const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max", "ultra"];
const WRONG_TYPE = "Failed to deserialize the JSON body into the target type";

const isThinking = ({ thinking, reasoning_effort }) =>
  thinking ? thinking.type === "enabled" : reasoning_effort !== "none";

function settingsFault(body) {
  const {
    messages,
    stream,
    stream_options,
    max_tokens = 1,
    reasoning_effort = "high",
    tool_choice = "auto",
  } = body;
  if (!messages?.length) return "Empty input messages";
  if (stream_options && !stream) return "stream_options should be set along with stream = true";
  if (!EFFORTS.includes(reasoning_effort))
    return `${WRONG_TYPE}: reasoning_effort: unknown variant \`${reasoning_effort}\``;
  if (!(max_tokens >= 1 && max_tokens <= 393_216))
    return "Invalid max_tokens value, the valid range of max_tokens is [1, 393216]";
  if (isThinking(body) && !["auto", "none"].includes(tool_choice))
    return "Thinking mode does not support this tool_choice";
}

function toolsFault(body) {
  const tools = body.tools ?? [];
  if (new Set(tools.map((tool) => tool.function.name)).size < tools.length)
    return "Tool names must be unique.";
  for (const [
    index,
    {
      function: { name, parameters },
    },
  ] of tools.entries()) {
    if (!/^[a-zA-Z0-9_-]{1,128}$/.test(name)) {
      return `Invalid 'tools[${index}].function.name': string does not match pattern. Expected a string that matches the pattern '^[a-zA-Z0-9_-]+$'.`;
    }
    if (parameters && parameters.type !== "object") {
      return `Invalid schema for function '${name}': schema must be a JSON Schema of 'type: "object"', got 'type: ${parameters.type ?? null}'.`;
    }
  }
}

function messagesFault(body) {
  const messages = body.messages ?? [];
  for (let index = 0; index < messages.length; index++) {
    const { role, content, tool_calls: calls } = messages[index];
    if (!ROLES.includes(role))
      return `${WRONG_TYPE}: messages[${index}].role: unknown variant \`${role}\``;
    if (role === "tool")
      return "Messages with role 'tool' must be a response to a preceding message with 'tool_calls'";
    if (role !== "assistant") continue;
    if (calls?.length === 0) {
      return `Invalid 'messages[${index}].tool_calls': empty array. Expected an array with minimum length 1, but got an empty array instead.`;
    }
    if (!calls && (content ?? null) === null)
      return "Invalid assistant message: content or tool_calls must be set";
    if (!calls) continue;

    const replies = messages
      .slice(index + 1, index + 1 + calls.length)
      .filter((reply) => reply.role === "tool");
    if (replies.length < calls.length)
      return `${UNANSWERED}. (insufficient tool messages following tool_calls message)`;
    const answered = replies.map((reply) => reply.tool_call_id);
    const repeat = answered.findIndex((id, at) => answered.indexOf(id) < at);
    if (repeat >= 0)
      return `Duplicate value for 'tool_call_id' of ${answered[repeat]} in message[${index + 1 + repeat}]`;
    const missing = calls.find(({ id }) => !answered.includes(id));
    if (missing)
      return `${UNANSWERED}, The following tool_call_ids did not have response messages: ${missing.id}`;
    index += calls.length;
  }
}

/** The documented rule, which is stricter than the enforced one: every turn's reasoning, unchanged. */
function reasoningFault(body, issued) {
  if (!isThinking(body) || !body.tools?.length) return undefined;
  const isLost = ({ role, reasoning_content: sent, tool_calls: calls }) =>
    role === "assistant" &&
    (typeof sent !== "string" || sent !== (issued.get(calls?.[0].id) ?? sent));
  if (body.messages.some(isLost))
    return "The `reasoning_content` in the thinking mode must be passed back to the API.";
}

export const chatApi = {
  name: "chat",
  route: /\/chat\/completions$/,
  error: (_status, message) => ({
    error: { message, type: "invalid_request_error", param: null, code: "invalid_request_error" },
  }),

  summarise({ tools = [], messages = [] }) {
    const textsOf = (wanted) =>
      messages.filter(({ role }) => role === wanted).map(({ content }) => textIn(content));
    return {
      tools: tools.map((tool) => tool.function.name),
      results: textsOf("tool"),
      said: textsOf("user"),
      images: messages
        .flatMap(({ content }) => content ?? [])
        .flatMap(({ image_url }) => (image_url ? [bytesOfDataUrl(image_url.url)] : [])),
    };
  },

  refusal({ body, model }, issued) {
    const fault = toolsFault(body) ?? messagesFault(body);
    return model.startsWith("deepseek")
      ? (fault ?? settingsFault(body) ?? reasoningFault(body, issued))
      : fault;
  },

  *stream({ reasoning = "", chunks, calls, finish, usage }, { request, issued, nextId }) {
    const envelope = {
      id: `chat-${nextId()}`,
      object: "chat.completion.chunk",
      model: request.model,
    };
    const frame = (delta, finish_reason = null, more = {}) =>
      dataFrame({ ...envelope, choices: [{ index: 0, delta, finish_reason }], ...more });
    yield frame({ role: "assistant", content: null, reasoning_content: "" });
    if (reasoning) yield frame({ content: null, reasoning_content: reasoning });
    for (const content of chunks) yield frame({ content, reasoning_content: null });
    for (const [index, { name, json }] of calls.entries()) {
      const id = `call_${String(index).padStart(2, "0")}_${nextId()}`;
      issued.set(id, reasoning);
      yield frame({
        tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }],
      });
      for (const piece of halves(json))
        yield frame({ tool_calls: [{ index, function: { arguments: piece } }] });
    }
    yield frame({ content: "" }, finish ?? (calls.length > 0 ? "tool_calls" : "stop"), {
      usage: usage ?? {
        prompt_tokens: 100,
        prompt_cache_hit_tokens: 60,
        prompt_cache_miss_tokens: 40,
        completion_tokens: 10,
        total_tokens: 110,
      },
    });
    yield dataFrame("[DONE]");
  },
};
