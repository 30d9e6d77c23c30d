import Type, { type Static } from "typebox";
import { count, text } from "../schema.ts";
import { agentEvents } from "./agent.ts";
import { asideEvents } from "./asides.ts";
import { changeEvents } from "./changes.ts";
import { contextEvents } from "./context.ts";
import { goalEvents } from "./goals.ts";
import { fileEvents } from "./files.ts";
import { imageEvents } from "./images.ts";
import { permissionEvents } from "./permissions.ts";
import { planEvents } from "./plans.ts";
import { sessionEvents } from "./session.ts";
import { shellEvents } from "./shell.ts";
import { subagentEvents } from "./subagents.ts";
import { supervisorEvents } from "./supervisor.ts";

/** Every event of a session. A feature declares its own in a file beside this one. */
export const events = {
  ...sessionEvents,
  ...agentEvents,
  ...contextEvents,
  ...imageEvents,
  ...permissionEvents,
  ...fileEvents,
  ...shellEvents,
  ...changeEvents,
  ...supervisorEvents,
  ...subagentEvents,
  ...goalEvents,
  ...planEvents,
  ...asideEvents,
};

type Events = typeof events;
export type EventType = keyof Events;
export type Payload<Name extends EventType> = Static<Events[Name]["payload"]>;
export type StoredType = {
  [Name in EventType]: Events[Name]["stored"] extends true ? Name : never;
}[EventType];
export type LiveType = Exclude<EventType, StoredType>;

export type StoredEvent<Name extends StoredType = StoredType> = {
  [Each in Name]: { seq: number; at: number; type: Each; payload: Payload<Each> };
}[Name];
export type LiveEvent = {
  [Name in LiveType]: { seq?: undefined; type: Name; payload: Payload<Name> };
}[LiveType];
export type SessionEvent = StoredEvent | LiveEvent;

export const StoredEventShape = Type.Unsafe<StoredEvent>(
  Type.Object({
    seq: count(),
    at: count("Milliseconds since the epoch"),
    type: text(),
    payload: Type.Object({}),
  }),
);
