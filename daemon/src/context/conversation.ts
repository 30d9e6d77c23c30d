// The journal as the model sees it. Messages are only added, so each request extends the last,
// until an event says otherwise: a compaction, a rewind, or an item that is set aside.
import {
  type CallStatus,
  type InputPart,
  type Payload,
  type StoredEvent,
  type ToolCallRequest,
  imagesOfInput,
  textOfInput,
} from "#protocol";
import type { Journal } from "../journal/journal.ts";
import { defineProjection } from "../journal/projection.ts";
import type { Message, Prompt } from "../models/types.ts";

/** A call of the latest reply that has no result yet. */
export interface OpenCall extends ToolCallRequest {
  cutOff: boolean;
  isRequested: boolean;
  started?: Payload<"tool.call.started">;
  /** For a step: the call that the model made, and the results of its steps so far. */
  whole?: { call: ToolCallRequest; results: string[] };
}

/** The source of a turn that only compacts. Its prompt is not for the model. */
export const COMPACTION = "compaction";

const SET_ASIDE = "[Orca removed this, because the provider refused the request that held it.]";
const IMAGES_SET_ASIDE = "[Orca removed the images here, because the provider refused them.]";
const CUT_OFF = "Your last reply was cut off where it ends. No call that it had begun was run.";
const REST_NOT_RUN = "[What follows this in the command, patch or not, was not run.]";
const NO_RESULT = "This call has no result: the conversation was cut or copied while it was open.";

/** Marks text that Orca wrote, so that the model can tell it from the user's. What it quotes cannot end the mark. */
const fromSource = (source: string | undefined, text: string) =>
  source ? `<orca source="${source}">\n${text.replaceAll("</orca", "<\\/orca")}\n</orca>` : text;

const withImages = (images: string[] = []) => (images.length > 0 ? { images } : {});

export const hasImages = (message: Message): boolean =>
  message.role !== "assistant" && message.images !== undefined;

const nothingWaiting = () => ({
  notes: [] as Payload<"context.noted">[],
  noteImages: [] as string[],
  userWords: [] as Message[],
  wakes: false,
});

export class Conversation {
  frozen: Omit<Prompt, "messages"> | undefined;
  messages: Message[] = [];
  openCalls: OpenCall[] = [];
  /** Whether the model has yet to answer something: a prompt, a steer, a result or a waking note. */
  awaitsReply = false;
  /** The model's last words in this turn. A reply that the output limit split counts as one. */
  answer = "";
  lastMessageId = "";
  /** A provider wants results straight after their calls, so these wait for the next request. */
  private waiting = nothingWaiting();
  private answerContinues = false;
  private answeredCount = 0;

  /** The messages since the model's last reply. */
  get unanswered(): Message[] {
    return this.messages.slice(this.answeredCount);
  }

  apply(event: StoredEvent): void {
    switch (event.type) {
      case "context.frozen":
        this.frozen = event.payload;
        break;
      case "session.updated": {
        const { tools, bare, orchestrate } = event.payload.settings ?? {};
        if ([tools, bare, orchestrate].some((value) => value !== undefined))
          this.frozen = undefined;
        break;
      }
      case "turn.started":
        this.closeOpenCalls();
        [this.answer, this.answerContinues] = ["", false];
        this.lastMessageId = event.payload.messageId;
        if (event.payload.source === COMPACTION) this.awaitsReply = this.waiting.wakes = false;
        else this.addUserWords(event.payload.input, event.payload.source);
        break;
      case "turn.steered":
        this.addUserWords(event.payload.input);
        break;
      case "context.noted": {
        const { wakes, images = [] } = event.payload;
        this.waiting.noteImages.push(...images);
        this.waiting.notes.push(event.payload);
        if (wakes) this.awaitsReply = this.waiting.wakes = true;
        break;
      }
      case "context.compacted":
        this.messages = [{ role: "user", text: fromSource(COMPACTION, event.payload.handoff) }];
        this.answeredCount = 1;
        break;
      case "context.setAside":
        this.setAside(event.payload.part);
        break;
      case "model.request.started":
        this.closeOpenCalls();
        this.sendWaiting();
        break;
      case "model.response.completed":
        if (event.payload.interrupted) this.addInterrupted(event.payload);
        else this.addReply(event.payload);
        break;
      case "tool.call.split":
        this.split(event.payload);
        break;
      case "tool.call.requested":
      case "tool.call.started": {
        const call = this.openCalls.find(({ id }) => id === event.payload.id);
        if (call) call.isRequested = true;
        if (call && event.type === "tool.call.started") call.started = event.payload;
        break;
      }
      case "tool.call.completed": {
        const { id, status, output, images } = event.payload;
        this.addResult(id, output, status, images);
        this.waiting.notes = this.waiting.notes.filter(
          ({ text, unlessShown }) => !(unlessShown && output.includes(text)),
        );
        break;
      }
    }
  }

  private addUserWords(input: InputPart[], source?: string): void {
    const text = fromSource(source, textOfInput(input));
    this.waiting.userWords.push({ role: "user", text, ...withImages(imagesOfInput(input)) });
    this.awaitsReply = this.waiting.wakes = true;
  }

  /** Notes go first, so that the user's own words are the last thing the model reads. */
  private sendWaiting(): void {
    const { notes, noteImages, userWords } = this.waiting;
    const noted = notes.map(({ source, text }) => fromSource(source, text)).join("\n");
    if (noted) this.messages.push({ role: "user", text: noted, ...withImages(noteImages) });
    this.messages.push(...userWords);
    this.waiting = nothingWaiting();
  }

  private addReply(reply: Payload<"model.response.completed">): void {
    const {
      model,
      assistantContent: text,
      assistantReasoning: reasoning,
      toolCalls,
      opaque,
    } = reply;
    const cutOff = reply.cutOff ?? false;
    this.messages.push({ role: "assistant", model, text, reasoning, toolCalls, opaque });
    this.answeredCount = this.messages.length;
    this.openCalls = toolCalls.map((call) => ({ ...call, cutOff, isRequested: false }));
    this.awaitsReply = this.waiting.wakes || toolCalls.length > 0;
    this.answer = this.answerContinues ? this.answer + text : text;
    this.answerContinues = cutOff && toolCalls.length === 0;
    this.lastMessageId = reply.messageId;
  }

  /** It is no answer, and its reasoning stays behind: that lacks the state that providers ask for. */
  private addInterrupted(reply: Payload<"model.response.completed">): void {
    const { model, assistantContent: text, messageId } = reply;
    this.messages.push({ role: "assistant", model, text, reasoning: "", toolCalls: [] });
    this.answeredCount = this.messages.length;
    this.lastMessageId = messageId;
    this.waiting.notes.push({ source: "reply", text: CUT_OFF });
  }

  private split({ id, steps }: Payload<"tool.call.split">): void {
    this.openCalls = this.openCalls.flatMap<OpenCall>((call) => {
      if (call.id !== id) return call;
      const whole = call.whole ?? { call, results: [] };
      return steps.map((step) => ({ ...step, cutOff: false, isRequested: false, whole }));
    });
  }

  private addResult(callId: string, text: string, status: CallStatus, images?: string[]): void {
    const call = this.openCalls.find(({ id }) => id === callId);
    if (!call) return;
    this.openCalls = this.openCalls.filter((other) => other !== call);
    const { whole = { call, results: [] } } = call;
    whole.results.push(text);
    if (this.openCalls.some((other) => other.whole === whole)) {
      if (status === "completed") return;
      this.openCalls = this.openCalls.filter((other) => other.whole !== whole);
      whole.results.push(REST_NOT_RUN);
    }
    this.messages.push({
      role: "tool",
      callId: whole.call.id,
      name: whole.call.functionName,
      text: whole.results.join("\n"),
      isError: status !== "completed" && status !== "running",
      ...withImages(images),
    });
  }

  private setAside(part: Payload<"context.setAside">["part"]): void {
    if (part === "images") return this.setImagesAside();
    const role = part === "results" ? "tool" : "user";
    this.messages = this.messages.map((message, index) =>
      index >= this.answeredCount && message.role === role
        ? { ...message, text: SET_ASIDE, images: undefined }
        : message,
    );
  }

  /** The newest images first. Older ones are suspects only when there are no new ones. */
  private setImagesAside(): void {
    const from = this.unanswered.some(hasImages) ? this.answeredCount : 0;
    this.messages = this.messages.map((message, index) =>
      index >= from && hasImages(message)
        ? { ...message, text: `${message.text}\n${IMAGES_SET_ASIDE}`, images: undefined }
        : message,
    );
  }

  private closeOpenCalls(): void {
    for (const { id } of this.openCalls) this.addResult(id, NO_RESULT, "indeterminate");
  }
}

const projection = defineProjection<Conversation>({
  initial: () => new Conversation(),
  apply: (conversation, event) => conversation.apply(event),
});

export const conversationOf = (journal: Journal): Conversation => journal.project(projection);
