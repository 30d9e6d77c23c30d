// The stored facts of the user and of each project.
import { type Fact, OrcaError } from "#protocol";
import { memoryMessages } from "#protocol/messages/daemon/memory";
import { newId } from "../../../base/ids.ts";
import { projectOf } from "../../../base/repository.ts";
import type { Store } from "../../../store/store.ts";

export const MAX_FACT_LENGTH = 1000;
/** For the user, and for each project. The oldest learned fact makes room; a written one never does. */
const [MAX_WRITTEN, MAX_LEARNED] = [200, 100];

const gistOf = (text: string) => text.toLowerCase().replace(/[\s.]+$/, "");

export class Facts {
  private readonly table;

  constructor(store: Store) {
    this.table = store.table<Fact[]>("memories");
  }

  /** Those that hold in a workspace. */
  of(workspace: string): Fact[] {
    return [...this.read("user", workspace), ...this.read("project", workspace)];
  }

  add(workspace: string, { scope, text, learned }: Omit<Fact, "id" | "createdAt">): Fact {
    const facts = this.read(scope, workspace);
    const same = facts.find((fact) => gistOf(fact.text) === gistOf(text));
    if (same && (learned || !same.learned)) return same;
    const ofKind = facts.filter((fact) => fact.learned === learned);
    if (!learned && ofKind.length >= MAX_WRITTEN)
      throw new OrcaError(memoryMessages.full({ scope, limit: MAX_WRITTEN }));
    const replaced = same ?? (learned && ofKind.length >= MAX_LEARNED ? ofKind[0] : undefined);
    const fact = { id: newId().slice(0, 8), scope, text, learned, createdAt: Date.now() };
    this.write(scope, workspace, [...facts.filter((other) => other !== replaced), fact]);
    return fact;
  }

  forget(workspace: string, facts: Fact[]): void {
    for (const scope of new Set(facts.map((fact) => fact.scope))) {
      const isKept = ({ id }: Fact) => !facts.some((fact) => fact.id === id);
      this.write(scope, workspace, this.read(scope, workspace).filter(isKept));
    }
  }

  private read(scope: Fact["scope"], workspace: string): Fact[] {
    return this.table.get(keyOf(scope, workspace)) ?? [];
  }

  private write(scope: Fact["scope"], workspace: string, facts: Fact[]): void {
    this.table.put(keyOf(scope, workspace), facts);
  }
}

const keyOf = (scope: Fact["scope"], workspace: string) =>
  scope === "user" ? [scope] : [scope, projectOf(workspace)];
