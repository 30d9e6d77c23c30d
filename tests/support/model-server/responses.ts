// OpenAI Responses, as it treats a client that stores nothing on the server.
import { bytesOfDataUrl, namedFrame, textIn } from "./frames.ts";

const ofType = (items, wanted) => items.filter(({ type }) => type === wanted);

function itemFault(item, index, input, issued) {
  const { type, id, call_id } = item;
  if (call_id?.length > 64) return `Invalid 'input[${index}].call_id': string too long.`;
  if (type === "reasoning") {
    if (!item.encrypted_content)
      return `Item with id '${id}' not found. Items are not persisted when \`store\` is set to false.`;
    if (issued.get(id)?.blob !== item.encrypted_content)
      return "The encrypted content could not be verified (invalid_encrypted_content).";
    if (input[index + 1]?.id !== issued.get(id).followedBy)
      return `Item '${id}' of type 'reasoning' was provided without its required following item.`;
  }
  const reasoningId = issued.get(id)?.reasoningId;
  if (reasoningId && !input.some((other) => other.id === reasoningId))
    return `Item '${id}' of type '${type}' was provided without its required 'reasoning' item: '${reasoningId}'.`;
  const isPaired = (items, wanted) =>
    ofType(items, wanted).some((other) => other.call_id === call_id);
  if (type === "function_call" && !/^[\w-]+$/.test(item.name))
    return `Invalid 'input[${index}].name': string does not match pattern.`;
  if (type === "function_call" && !isPaired(input.slice(index), "function_call_output"))
    return `No tool output found for function call ${call_id}.`;
  if (type === "function_call_output" && !isPaired(input.slice(0, index), "function_call"))
    return `No tool call found for function call output with call_id ${call_id}.`;
}

export const responsesApi = {
  name: "responses",
  route: /\/responses$/,
  error: (_status, message) => ({ error: { message, type: "invalid_request_error", code: null } }),

  summarise: ({ tools = [], input = [] }) => ({
    tools: tools.map(({ name }) => name),
    results: ofType(input, "function_call_output").map(({ output }) => textIn(output)),
    said: input.filter(({ role }) => role === "user").map(({ content }) => textIn(content)),
    images: ofType(
      input.flatMap(({ content, output }) => content ?? output ?? []),
      "input_image",
    ).map(({ image_url }) => bytesOfDataUrl(image_url)),
  }),

  refusal({ body: { tools = [], input = [], reasoning }, model }, issued) {
    if (reasoning && model.startsWith("gpt-4"))
      return "Unsupported parameter: 'reasoning.effort' is not supported with this model.";
    // The real API does not refuse this, which is worse: it makes every parameter required.
    if (tools.some(({ strict }) => strict !== false)) return "A tool would be made strict.";
    return input.map((item, index) => itemFault(item, index, input, issued)).find(Boolean);
  },

  *stream({ reasoning, chunks, calls, finish, usage }, { issued, nextId }) {
    const output = calls.map(({ name, json }) => ({
      type: "function_call",
      id: `fc_${nextId()}`,
      call_id: `call_${nextId()}`,
      name,
      arguments: json,
    }));
    if (chunks.length > 0) {
      const content = [{ type: "output_text", text: chunks.join(""), annotations: [] }];
      const phase = calls.length > 0 ? "commentary" : "final_answer";
      output.unshift({ type: "message", id: `msg_${nextId()}`, role: "assistant", phase, content });
    }
    if (reasoning !== undefined) {
      const [id, blob] = [`rs_${nextId()}`, `sealed-${nextId()}`];
      issued.set(id, { blob, followedBy: output[0]?.id ?? "nothing" });
      for (const item of output) issued.set(item.id, { reasoningId: id });
      const summary = [{ type: "summary_text", text: reasoning }];
      output.unshift({ type: "reasoning", id, summary, encrypted_content: blob });
    }
    yield namedFrame("response.created", { response: { status: "in_progress", error: null } });
    for (const [output_index, item] of output.entries()) {
      const { type, id } = item;
      yield namedFrame("response.output_item.added", { output_index, item: { type, id } });
      if (type === "reasoning")
        yield namedFrame("response.reasoning_summary_text.delta", {
          output_index,
          delta: reasoning,
        });
      for (const delta of type === "message" ? chunks : [])
        yield namedFrame("response.output_text.delta", { output_index, delta });
      yield namedFrame("response.output_item.done", { output_index, item });
    }
    const status = finish ? "incomplete" : "completed";
    yield namedFrame(`response.${status}`, {
      response: {
        status,
        output,
        incomplete_details: finish ? { reason: finish } : null,
        usage: usage ?? {
          input_tokens: 100,
          input_tokens_details: { cached_tokens: 60 },
          output_tokens: 10,
        },
      },
    });
  },
};
