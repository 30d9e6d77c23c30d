import { messageIdAt } from "#protocol";
import type { Turn } from "../turn/turn.ts";

const deltaTypes = {
  text: "assistant.message.delta",
  reasoning: "assistant.reasoning.delta",
} as const;

/** What clients have been shown of the reply that is on its way. */
export class LiveReply {
  private shown = { model: "", text: "", reasoning: "" };

  constructor(private readonly turn: Turn) {}

  /** Goes with each event that voids the partial reply. */
  begin(model: string): void {
    this.shown = { model, text: "", reasoning: "" };
  }

  add(field: keyof typeof deltaTypes, text: string): void {
    const { journal, id: turnId } = this.turn;
    journal.emit(deltaTypes[field], { turnId, text, offset: this.shown[field].length });
    this.shown[field] += text;
  }

  /** The user has read these words and may answer them, so the model must have them too. */
  keepAsInterrupted(): void {
    const { journal, id: turnId } = this.turn;
    const { model, text, reasoning } = this.shown;
    if (!text.trim() || journal.state.turn?.turnId !== turnId) return;
    journal.append("model.response.completed", {
      turnId,
      messageId: messageIdAt(journal.seq + 1),
      model,
      assistantContent: text,
      assistantReasoning: reasoning,
      toolCalls: [],
      interrupted: true,
    });
  }
}
