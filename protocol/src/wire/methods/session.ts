import Type, { type Static } from "typebox";
import { StoredEventShape } from "../events/index.ts";
import { Nothing, count, flag, method, oneOf, optional, text, worded } from "../schema.ts";
import { Environment, SessionState, SessionSummary, SettingChanges } from "../shapes.ts";
import { watch } from "./lists.ts";

const sessionId = text();
const env = optional(Environment);
const title = optional(Type.String({ minLength: 1, maxLength: 200 }));
const Opened = Type.Object({
  sessionId,
  settings: SessionState.properties.settings,
  cwd: text(),
  provider: text(),
  ...worded({
    warnings: Type.Array(text(), { description: "About the configuration, to show to the user" }),
  }),
});

const HistoryPage = Type.Object({
  events: Type.Array(StoredEventShape, { description: "Oldest first, without rewound ones" }),
  nextBeforeSeq: optional(count("Present when there are earlier events")),
});
export type HistoryPage = Static<typeof HistoryPage>;

const Snapshot = Type.Object({
  state: SessionState,
  history: HistoryPage,
  partial: Type.Object({ text: text(), reasoning: text() }, { description: "The reply so far" }),
});
export type Snapshot = Static<typeof Snapshot>;

export const sessionMethods = {
  "session/create": method(
    "Makes a session. Settings that are left out come from `env` and the configuration.",
    { cwd: text(), env, title, ...SettingChanges.properties },
    Opened,
  ),
  "session/resume": method(
    "Gives a session this client's environment, and any settings named.",
    {
      sessionId,
      env,
      resumeAt: optional(text("A message id: the conversation is cut back to it")),
      ...SettingChanges.properties,
    },
    Opened,
  ),
  "session/fork": method(
    "Copies a conversation into a new session, and leaves the original alone.",
    { sessionId, env, title, resumeAt: optional(text()), ...SettingChanges.properties },
    Opened,
  ),
  "session/find": method(
    "The session with this id or unique prefix or, without one, the latest of a folder.",
    {
      id: optional(text()),
      cwd: optional(
        text("With an id: where the client is, in case the session's folder moved there"),
      ),
    },
    SessionSummary,
  ),
  "session/list": method(
    "Sessions, the most recently used first.",
    {
      cwd: optional(text("Only those of this folder")),
      from: optional(text("Where the client is, in case a session's folder moved there")),
      archived: optional(flag("List the archived ones instead")),
      limit: optional(Type.Integer({ minimum: 1, maximum: 1000, default: 100 })),
      cursor: optional(text()),
    },
    Type.Object({ sessions: Type.Array(SessionSummary), nextCursor: optional(text()) }),
  ),
  "session/watch": method(
    "Returns the sessions that are not idle, then sends `session/changed` for any session.",
    {},
    Type.Object({ sessions: Type.Array(SessionSummary) }),
  ),
  "session/update": method(
    "Renames, archives or changes settings. A running turn takes them at its next step.",
    { sessionId, title, archived: optional(flag()), ...SettingChanges.properties },
    SessionSummary,
  ),
  "session/compact": method(
    "Queues a turn that replaces the conversation with a summary and Orca's own record.",
    { sessionId, focus: optional(text("What the summary must keep above all")), env },
    Type.Object({ turnId: text() }),
  ),
  "session/stop": method(
    "Empties the queue, interrupts the turn and stops the session's tasks.",
    { sessionId },
    Nothing,
  ),
  "session/delete": method("Stops a session and deletes it for good.", { sessionId }, Nothing),
  "session/attach": method(
    "Subscribes to `session/event`. Without `afterSeq`: a snapshot, then the events after `seq`. " +
      "With it: every stored event after it, once and in order, then live ones.",
    { sessionId, afterSeq: optional(count()) },
    Type.Object({ seq: count(), snapshot: optional(Snapshot) }),
  ),
  "session/detach": method("Ends the subscription. The work goes on.", { sessionId }, Nothing),
  "session/history": method(
    "A page of earlier events.",
    {
      sessionId,
      beforeSeq: optional(count()),
      limit: optional(Type.Integer({ minimum: 1, maximum: 5000, default: 300 })),
    },
    HistoryPage,
  ),
  "inbox/list": method(
    "Everything that waits for the user, in all sessions. A plan's `id` is the `turnId` for `plan/respond`.",
    { watch },
    Type.Object({
      items: Type.Array(
        Type.Object({
          id: text(),
          sessionId,
          kind: oneOf("approval", "question", "plan", "message"),
          title: text("The session's"),
          ...worded({ text: text(), from: optional(text("A message's sender")) }),
          at: optional(count("When a message came")),
        }),
      ),
    }),
  ),
  "inbox/dismiss": method(
    "Takes a message out of the inbox or, without an id, all messages.",
    { id: optional(text()) },
    Nothing,
  ),
};
