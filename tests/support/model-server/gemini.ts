// Gemini 3's streamGenerateContent. Its calls have no ids.
import { dataFrame } from "./frames.ts";

const NOT_CHECKED = "skip_thought_signature_validator";

const fieldsOf = (content, field) => (content?.parts ?? []).flatMap((part) => part[field] ?? []);
const declarationsOf = ({ tools = [] }) => tools.flatMap((tool) => tool.functionDeclarations);
const namesOf = (content, field) => String(fieldsOf(content, field).map(({ name }) => name));

function contentFault(content, index, contents, isIssued) {
  if (!content.parts?.length) return "contents.parts must not be empty.";
  if (namesOf(contents[index - 1], "functionCall") !== namesOf(content, "functionResponse"))
    return "Please ensure that the number of function response parts is equal to the number of function call parts of the function call turn.";
  const firstCall = content.parts.find((part) => part.functionCall);
  if (firstCall && !firstCall.thoughtSignature)
    return "Function call is missing a thought_signature in functionCall parts.";
  if (content.parts.some((part) => part.thoughtSignature && !isIssued(part)))
    return "Corrupted thought signature.";
}

export const geminiApi = {
  name: "gemini",
  route: /\/v1beta\/models\/([^/]+):streamGenerateContent$/,
  error: (code, message) => ({ error: { code, message, status: "INVALID_ARGUMENT" } }),

  summarise(body, pathname) {
    const users = (body.contents ?? []).filter(({ role }) => role === "user");
    const all = (field) => users.flatMap((content) => fieldsOf(content, field));
    return {
      model: this.route.exec(pathname)[1],
      tools: declarationsOf(body).map(({ name }) => name),
      results: all("functionResponse").map(({ response }) => response.output ?? response.error),
      said: all("text"),
      images: all("inlineData").map(({ data }) => Buffer.from(data, "base64")),
    };
  },

  refusal({ body, model }, issued) {
    const { contents = [] } = body;
    if (contents.at(-1)?.role !== "user")
      return "Please ensure that requests end with a user role.";
    for (const { name, parameters } of declarationsOf(body)) {
      if (!/^[a-zA-Z_][\w.:-]{0,127}$/.test(name)) return "Invalid function name.";
      if (/"additionalProperties"|"\$schema"|"type":\[/.test(JSON.stringify(parameters ?? {})))
        return "Invalid JSON payload received. Unknown name at 'tools[0].function_declarations'.";
    }
    const isIssued = ({ thoughtSignature, functionCall }) =>
      thoughtSignature === NOT_CHECKED ||
      issued.get(thoughtSignature) === `${model} ${functionCall?.name}`;
    return contents
      .map((each, index) => contentFault(each, index, contents, isIssued))
      .find(Boolean);
  },

  *stream({ reasoning, chunks, calls, finish = "STOP", usage }, { request, issued, nextId }) {
    const usageMetadata = usage ?? {
      promptTokenCount: 100,
      cachedContentTokenCount: 60,
      candidatesTokenCount: 4,
      thoughtsTokenCount: 6,
    };
    const frame = (part, finishReason) =>
      dataFrame({
        candidates: [{ content: { role: "model", parts: [part] }, finishReason }],
        usageMetadata,
      });
    const thoughtSignature = `thought-${nextId()}`;
    issued.set(thoughtSignature, `${request.model} ${calls[0]?.name}`);
    if (reasoning) yield frame({ text: reasoning, thought: true });
    for (const text of chunks) yield frame({ text });
    for (const [index, { name, json }] of calls.entries()) {
      const functionCall = { name, args: JSON.parse(json) };
      yield frame(index === 0 ? { functionCall, thoughtSignature } : { functionCall });
    }
    yield frame(calls.length > 0 ? { text: "" } : { text: "", thoughtSignature }, finish);
  },
};
