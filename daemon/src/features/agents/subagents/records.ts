// What is stored of subagents. A child is a conversation; each attempt at it is a task.
import { createHash } from "node:crypto";
import type { Mode, TurnStatus } from "#protocol";
import { conversationOf } from "../../../context/conversation.ts";
import type { Journal } from "../../../journal/journal.ts";
import type { Task } from "../../../scheduler/tasks.ts";
import type { Store } from "../../../store/store.ts";
import type { AgentDefinition } from "./built-in.ts";

interface Checkpoint {
  id: string;
  messages: number;
  digest: string;
}

export interface Child {
  /** Its continuation id, and the id of its session. */
  id: string;
  parentId: string;
  rootId: string;
  depth: number;
  agent: AgentDefinition;
  model: string;
  isolated: boolean;
  worktree?: { path: string; branch: string };
  firstTaskId: string;
  lastTaskId: string;
  /** Rises with each attempt and each message. */
  revision: number;
  checkpoint?: Checkpoint;
}

export interface Attempt {
  childId: string;
  /** The root task, whose leases and budget it shares. */
  scope: string;
  prompt: string;
  mode: Mode;
  unattended: boolean;
  /** Nothing waits for it, so its report is delivered to its parent's conversation. */
  background: boolean;
  schema?: object;
  /** Once it has ended. One that completed has an `error` if calls of its own were refused. */
  end?: { answer: string; error?: string; turnStatus?: TurnStatus };
}

export const attemptOf = (task: Task): Attempt => task.detail as Attempt;

export function digestOf(journal: Journal, messageCount: number): string {
  const hash = createHash("sha256");
  for (const message of conversationOf(journal).messages.slice(0, messageCount))
    hash.update(JSON.stringify(message));
  return hash.digest("hex");
}

export class ChildRecords {
  private readonly children;
  private readonly idsByParent;

  constructor(store: Store) {
    this.children = store.table<Child>("subagents");
    this.idsByParent = store.table<true>("subagents-by-parent");
  }

  get(id: string): Child | undefined {
    return this.children.get([id]);
  }

  save(child: Child): Child {
    if (!this.get(child.id)) this.idsByParent.put([child.parentId, child.id], true);
    this.children.put([child.id], child);
    return child;
  }

  childrenOf(parentId: string): Child[] {
    return [...this.idsByParent.range({ prefix: [parentId] })].flatMap(
      ({ key }) => this.get(String(key[1])) ?? [],
    );
  }

  remove({ id, parentId }: Child): void {
    this.children.remove([id]);
    this.idsByParent.remove([parentId, id]);
  }
}
