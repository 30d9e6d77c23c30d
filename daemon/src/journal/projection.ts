import type { StoredEvent } from "#protocol";

/** A value that is folded from the conversation's events, and then kept current. */
export interface Projection<Value> {
  initial(): Value;
  apply(value: Value, event: StoredEvent): void;
  /** It also takes the events that a rewind has taken back, such as those that cost money. */
  seesRewound?: boolean;
}

/** Known ahead, so that one pass over a long journal can fold them all. */
export const allProjections: Projection<unknown>[] = [];

export function defineProjection<Value>(projection: Projection<Value>): Projection<Value> {
  allProjections.push(projection);
  return projection;
}
