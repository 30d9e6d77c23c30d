// Tool calls in the markup of a model's chat template, which some servers let through as text.
import { type ToolCallRequest, jsonOrNothing } from "#protocol";
import { type JsonObject, isObject, parseObject } from "../json.ts";

/** DeepSeek's bar is U+FF5C, but gateways double it or put a look-alike in its place. */
const BAR = "[|｜‖]{1,2}";
/** A server that skips special tokens leaves this mark out. */
const DSML = `(?:${BAR}DSML${BAR} ?)?`;
const token = (words: string) => `<${BAR}${words.replaceAll(" ", "[▁_ ]")}${BAR}>`;
const pattern = (source: string, flags = "y") => new RegExp(source, flags);

/** The markup of every call begins with one of these. */
export const CALL_STEMS = ["<tool_call>", "<function=", "<function_calls>", "<|", "<｜", "<‖"];

const CALL_START = pattern(
  `^(?:${[
    "<tool_call>\\s*(?:[{[<`]|[\\w.-]+(?:[{(]|\\s*<arg|\\r?\\n)|$)",
    "<function=[^\\s<>]*(?:>\\s*[<{]|>?\\s*$)",
    "<function_calls>\\s*(?:<|$)",
    `<${BAR}(?:DSML|tool[▁_ ]call)`,
    `<(?:tool_|func|${BAR}(?:D|tool))[\\w▁]*$`,
  ].join("|")})`,
  "",
);

/** Whether a call begins here, as opposed to a sentence that names its tag. */
export const startsCall = (text: string): boolean => CALL_START.test(text);

const WRAPPER = pattern(
  [
    "</?tool_call>",
    `</?${DSML}(?:\\w+_)?calls>`,
    token("(?:tool calls (?:begin|end)|end of sentence|im_end)"),
  ].join("|"),
);

class Cursor {
  private at = 0;

  constructor(private readonly text: string) {}

  get isAtEnd(): boolean {
    return this.text.slice(this.at).trim() === "";
  }

  /** Steps over white space and a match of a sticky pattern, or stays where it is. */
  take(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.at + this.text.slice(this.at).search(/\S|$/);
    const match = sticky.exec(this.text);
    if (match) this.at = sticky.lastIndex;
    return match;
  }

  /** Steps over the next match of a global pattern, and returns the text before it. */
  takeUntil(closing: RegExp): string | undefined {
    closing.lastIndex = this.at;
    const match = closing.exec(this.text);
    if (!match) return undefined;
    const before = this.text.slice(this.at, match.index);
    this.at = closing.lastIndex;
    return before;
  }

  /** Counts braces outside strings, since a string may hold the tag that closes the call. */
  takeObject(): JsonObject | undefined {
    const from = this.at;
    let depth = 0;
    for (const match of this.text.slice(from).matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}"]/gs)) {
      if (match[0] === '"') break;
      if (match[0] === "{") depth++;
      if (match[0] !== "}" || --depth > 0) continue;
      this.at += match.index + 1;
      return parseObject(this.text.slice(from, this.at));
    }
    return undefined;
  }
}

interface Form {
  /** Its first group is the tool's name, unless `read` finds that. */
  opening: RegExp;
  read(cursor: Cursor): { name?: unknown; args: unknown } | undefined;
  closing: RegExp;
}

/** A call with an element for each parameter. `element` has the parameter's name as its first group. */
function elements(
  element: string,
  [elementEnd, callEnd]: [string, string],
  valueOf: (text: string, tag: string) => unknown,
): Omit<Form, "opening"> {
  const [start, nested] = [pattern(element), pattern(element, "")];
  const end = pattern(`${elementEnd}(?=\\s*(?:${element}|${callEnd}))`, "g");
  return {
    closing: pattern(callEnd),
    read(cursor) {
      const entries: [string, unknown][] = [];
      for (let tag; (tag = cursor.take(start));) {
        const text = cursor.takeUntil(end);
        // Values are not escaped, so a start tag inside one may as well mean a forgotten end tag.
        if (text === undefined || nested.test(text)) return undefined;
        entries.push([tag[1] ?? "", valueOf(text, tag[0])]);
      }
      return { args: Object.fromEntries(entries) };
    },
  };
}

const readArguments: Form["read"] = (cursor) => ({ args: cursor.takeObject() });

const forms: Form[] = [
  // Hermes, and Qwen up to 3.
  {
    opening: /<tool_call>(?=\s*\{)/y,
    closing: /<\/tool_call>/y,
    read(cursor) {
      const { name, ...rest } = cursor.takeObject() ?? {};
      const args = Object.keys(rest).length > 0 ? (rest.arguments ?? rest.parameters) : {};
      return { name, args: typeof args === "string" ? parseObject(args) : args };
    },
  },
  // Llama 3.1.
  { opening: /<function=([^\s<>]+)>(?=\s*\{)/y, read: readArguments, closing: /<\/function>/y },
  // Qwen3-Coder, whose template puts a line break on each side of a value.
  {
    opening: /<function=([^\s<>]+)>/y,
    ...elements("<parameter=([^\\s<>]+)>", ["</parameter>", "</function>"], (text) =>
      text.replace(/^\r?\n/, "").replace(/\r?\n$/, ""),
    ),
  },
  // DeepSeek V3 and R1 put `function` before the separator and fence the JSON. V3.1 does neither.
  ...[
    `function${token("tool sep")}([\\w.-]+)\\s*(?:\`{3}(?:json)?)?`,
    `([\\w.-]+)${token("tool sep")}`,
  ].map((head) => ({
    opening: pattern(`${token("tool call begin")}\\s*${head}`),
    read: readArguments,
    closing: pattern(`(?:\`{3}\\s*)?${token("tool call end")}`),
  })),
  // DSML, from DeepSeek V3.2 on.
  {
    opening: pattern(`<${DSML}invoke name="([^"]+)"\\s*>`),
    ...elements(
      `<${DSML}parameter name="([^"]+)"[^<>]*>`,
      [`</${DSML}parameter>`, `</${DSML}invoke>`],
      (text, tag) => (tag.includes('string="false"') ? (jsonOrNothing(text) ?? text) : text),
    ),
  },
];

/** Null if no call begins here, and undefined if one does that is not whole. */
function takeCall(cursor: Cursor): ToolCallRequest | null | undefined {
  for (const form of forms) {
    const opening = cursor.take(form.opening);
    if (!opening) continue;
    const { name = opening[1], args } = form.read(cursor) ?? {};
    if (typeof name !== "string" || !name || !isObject(args) || !cursor.take(form.closing))
      return undefined;
    return { id: "", functionName: name, arguments: JSON.stringify(args) };
  }
  return null;
}

/**
 * The calls, if `markup` is whole calls and nothing else; otherwise none. A model stops after its
 * calls to wait for their results, so one that talks on may be quoting what it read in a file.
 */
export function readCalls(markup: string): ToolCallRequest[] {
  const cursor = new Cursor(markup);
  const calls: ToolCallRequest[] = [];
  while (!cursor.isAtEnd) {
    const call = takeCall(cursor);
    if (call) calls.push(call);
    else if (call === undefined || !cursor.take(WRAPPER)) return [];
  }
  return calls;
}

const UNTAGGED = /^(?:```(?:json)?|<tools>|\[TOOL_CALLS\])?\s*([{[].*[}\]])\s*(?:```|<\/tools>)?$/s;

/** Whether a whole reply is only the JSON of a call, as Qwen2.5-Coder writes it. It may be data, so it is never run. */
export function isUntaggedCall(text: string, tools: readonly { name: string }[]): boolean {
  const [call] = [jsonOrNothing(UNTAGGED.exec(text.trim())?.[1] ?? "")].flat();
  if (!isObject(call) || !tools.some(({ name }) => name === call.name)) return false;
  return Object.keys(call).length === 2 && isObject(call.arguments ?? call.parameters);
}
