import { count, flag, liveEvent, oneOf, optional, storedEvent, text, worded } from "../schema.ts";
import {
  Answers,
  Approval,
  ApprovalScope,
  Input,
  Plan,
  QueuedPrompt,
  QuestionSet,
  SettingChanges,
  Settings,
  TaskInfo,
  TurnOptions,
  TurnResult,
} from "../shapes.ts";

export const sessionEvents = {
  "session.created": storedEvent("The first event of every session.", {
    cwd: text(),
    workspace: text(),
    settings: Settings,
    parentId: optional(text()),
    scheduled: optional(flag("An automation made it")),
  }),
  "session.forked": storedEvent("The events before this one are a copy of another session's.", {
    from: text(),
  }),
  "session.updated": storedEvent("The title, the archive flag or settings changed.", {
    title: optional(text()),
    archived: optional(flag()),
    settings: optional(SettingChanges),
  }),
  "session.moved": storedEvent("The workspace was moved or renamed, and the session follows.", {
    cwd: text(),
    workspace: text(),
  }),
  "session.deleted": liveEvent("The session is gone.", {}),
  "conversation.rewound": storedEvent("The conversation returns to where it stood at `toSeq`.", {
    toSeq: count(),
    plan: optional(Plan),
  }),

  "prompt.queued": storedEvent("A prompt waits for its turn.", QueuedPrompt.properties),
  "prompt.edited": storedEvent("A queued prompt changed.", { turnId: text(), input: Input }),
  "prompt.removed": storedEvent("A queued prompt will not run.", { turnId: text() }),

  "turn.started": storedEvent("Work on a prompt begins.", {
    ...QueuedPrompt.properties,
    messageId: text(),
  }),
  "turn.steered": storedEvent("The user's words join the next model request.", {
    turnId: text(),
    input: Input,
  }),
  "turn.suspended": storedEvent("The turn lost its environment, as in a reboot.", {
    turnId: text(),
  }),
  "turn.resumed": storedEvent("A client continued a suspended turn.", {
    turnId: text(),
    options: TurnOptions,
  }),
  "turn.completed": storedEvent("The turn is over.", TurnResult.properties),

  "approval.requested": storedEvent("A call waits for `approval/respond`.", Approval.properties),
  "approval.resolved": storedEvent("An approval is settled.", {
    id: text(),
    decision: oneOf("allow", "deny"),
    scope: optional(ApprovalScope),
    ...worded({
      reason: text("The user's note, or why Orca settled it"),
      unanswered: optional(text("When nobody could answer: the call, and what would allow it")),
    }),
  }),
  "question.requested": storedEvent("A call waits for `question/respond`.", QuestionSet.properties),
  "question.resolved": storedEvent("Questions are settled; without `answers`, dismissed.", {
    id: text(),
    answers: optional(Answers),
  }),

  "task.status.updated": storedEvent("A task that outlives its call began, changed or ended.", {
    task: TaskInfo,
  }),
  warning: storedEvent("Something that the user should know; the work goes on.", {
    ...worded({ message: text() }),
  }),
  error: storedEvent("Why a turn failed.", worded({ message: text() })),
  "storage.failed": liveEvent("Nothing can be stored. Work waits until that changes.", {
    ...worded({ message: text() }),
  }),
};
