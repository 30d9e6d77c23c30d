import type {
  Response,
  ResponseOutputItem,
  ResponseStreamEvent,
} from "openai/resources/responses/responses";
import type { Draft } from "../draft.ts";
import { type JsonObject, tokens } from "../json.ts";
import type { ReplyReader } from "./wire.ts";

/** A reply's items in their order. A call is there by its id alone, and is filled in from the message. */
export interface ResponsesState {
  items: JsonObject[];
}

const textOf = (item: ResponseOutputItem): string =>
  item.type === "message"
    ? item.content.map((part) => (part.type === "refusal" ? part.refusal : part.text)).join("")
    : "";

function stateOf(output: ResponseOutputItem[]): ResponsesState | undefined {
  // Reasoning is refused without the item that followed it, or when it is only an id.
  const items = output.slice(0, output.findLastIndex(({ type }) => type !== "reasoning") + 1);
  if (items.some((item) => item.type === "reasoning" && !item.encrypted_content)) return undefined;
  const kept = items.flatMap((item): JsonObject[] => {
    if (item.type === "function_call") return [{ type: item.type, id: item.id }];
    return item.type === "reasoning" || item.type === "message" ? [{ ...item }] : [];
  });
  return kept.length > 0 ? { items: kept } : undefined;
}

export class ResponsesReader implements ReplyReader {
  private items: ResponseOutputItem[] = [];

  constructor(private readonly draft: Draft) {}

  read(json: JsonObject): void {
    const event = json as unknown as ResponseStreamEvent;
    const { draft } = this;
    switch (event.type) {
      case "response.output_text.delta":
      case "response.refusal.delta":
        return draft.addText(event.delta);
      case "response.reasoning_summary_part.added":
        return draft.addReasoning(draft.reasoning && "\n\n");
      case "response.reasoning_summary_text.delta":
      case "response.reasoning_text.delta":
        return draft.addReasoning(event.delta);
      case "response.function_call_arguments.delta":
        return draft.noteArguments(event.delta);
      case "response.output_item.added":
        // A reply may hold several messages: remarks on the way, and then the answer.
        return draft.addText(event.item.type === "message" && draft.hasText ? "\n\n" : "");
      case "response.output_item.done":
        return void this.items.push(event.item);
      case "response.failed":
        draft.error = { error: event.response.error ?? "the response failed" };
        return this.close(event.response);
      case "response.completed":
      case "response.incomplete":
        return this.close(event.response);
    }
  }

  end(): void {
    const { draft, items } = this;
    if (!draft.hasText) draft.addText(items.map(textOf).join(""));
    draft.calls = items
      .filter((item) => item.type === "function_call")
      .map((item) => ({
        id: item.call_id,
        functionName: item.name,
        arguments: item.arguments || "{}",
      }));
    draft.end();
    // The items need not hold all the text of a reply that was cut, and lack a call that was text.
    if (draft.finish === "stop" && !draft.hasWrittenCall) draft.state = stateOf(items);
  }

  private close({ usage, output, incomplete_details: details, status }: Partial<Response>): void {
    const { draft } = this;
    if (this.items.length === 0) this.items = output ?? [];
    const cut = details?.reason === "content_filter" ? "refusal" : "length";
    draft.finish = details || status === "incomplete" ? cut : "stop";
    draft.isClosed = true;
    if (!usage) return;
    const cache: Partial<typeof usage.input_tokens_details> | undefined =
      usage.input_tokens_details;
    draft.counts = {
      input: tokens(usage.input_tokens),
      cacheRead: tokens(cache?.cached_tokens),
      cacheWrite: tokens(cache?.cache_write_tokens),
      output: tokens(usage.output_tokens),
    };
  }
}
