// What Orca itself remembers of a conversation, so that a poor summary cannot lose the work.
import { type TurnStatus, textOfInput } from "#protocol";
import { COMPACTION } from "../../../context/conversation.ts";
import type { Journal } from "../../../journal/journal.ts";
import { defineProjection } from "../../../journal/projection.ts";

const RESULTS_KEPT = 6;

export interface Request {
  text: string;
  /** The feature that wrote it; absent when the user did. */
  source?: string;
  /** How its turn ended. */
  status?: TurnStatus;
}

export interface CallResult {
  call: string;
  status: string;
  output: string;
}

/** Holds only what the model has been sent. What still waits will follow the handoff as it is. */
export class ConversationRecord {
  requests: Request[] = [];
  /** By the topic that each stands for. */
  readonly standingNotes = new Map<string, string>();
  /** The files that a call gave a diff for. */
  readonly editedFiles = new Set<string>();
  /** Oldest first. */
  results: CallResult[] = [];
  unsent: Request[] = [];
  unsentNotes = new Map<string, string>();
  readonly targets = new Map<string, string>();
}

const projection = defineProjection<ConversationRecord>({
  initial: () => new ConversationRecord(),
  apply(record, { type, payload }) {
    switch (type) {
      case "turn.started":
      case "turn.steered": {
        const source = type === "turn.started" ? payload.source : undefined;
        if (source !== COMPACTION) record.unsent.push({ text: textOfInput(payload.input), source });
        break;
      }
      case "context.noted":
        if (payload.standsFor) record.unsentNotes.set(payload.standsFor, payload.text);
        break;
      case "model.request.started":
        record.requests.push(...record.unsent.splice(0));
        for (const [topic, text] of record.unsentNotes) record.standingNotes.set(topic, text);
        record.unsentNotes.clear();
        break;
      case "tool.call.requested":
        record.targets.set(payload.id, payload.target);
        break;
      case "tool.call.completed": {
        const { id, name, status, output, diff } = payload;
        const target = record.targets.get(id) ?? "";
        record.targets.delete(id);
        if (diff) record.editedFiles.add(target);
        record.results.push({ call: `${name} ${target}`, status, output });
        if (record.results.length > RESULTS_KEPT) record.results.shift();
        break;
      }
      case "context.setAside":
        if (payload.part === "results") record.results = [];
        if (payload.part === "prompt")
          record.requests = record.requests.filter(({ status }) => status !== undefined);
        break;
      case "turn.completed":
        for (const request of [record.requests, record.unsent].flat())
          request.status ??= payload.status;
        // A feature's prompt, such as a subagent's report, matters only while it is worked on.
        record.requests = record.requests.filter(({ source }) => source === undefined);
        break;
    }
  },
});

export const recordOf = (journal: Journal): ConversationRecord => journal.project(projection);
