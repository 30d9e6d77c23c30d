import type { ComponentChildren } from "preact";
import type { CallItem, StoredEvent } from "#protocol/core";
import type { Feature } from "./feature.ts";

type EventCard = (payload: StoredEvent["payload"]) => ComponentChildren;

export const eventCardOf = (
  features: Feature[],
  { type, payload }: StoredEvent,
): ComponentChildren =>
  features
    .map(({ eventCards }) => (eventCards?.[type] as EventCard | undefined)?.(payload))
    .find(Boolean);

export function callCardOf(features: Feature[], call: CallItem): ComponentChildren {
  const { name } = call.request;
  return features
    .map(({ callCards = {} }) =>
      Object.hasOwn(callCards, name) ? callCards[name]?.(call) : undefined,
    )
    .find((card) => card !== undefined);
}
