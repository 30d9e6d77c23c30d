// `orca inbox`, `approve`, `deny` and `answer`.
import { defineTexts } from "../message.ts";

export const texts = defineTexts("cli.inbox", {
  idHelp: "An id from `orca inbox`, a unique prefix, or the id of its session",
  noteHelp: "Words for the model",
  clearHelp: "Dismiss this message or, with no id, all messages",
  approveScopeHelp:
    "How much to allow, and for how long. `orca inbox ID` says what each would keep",
  answerTextHelp: "An option's number or label, or your own words; one for each question",

  isApproval: "That approval takes `orca approve` or `orca deny`.",
  isQuestion: "That question takes `orca answer`.",
  isPlan: "That plan takes `orca approve` or `orca deny`.",
  isMessage: "That message takes `orca answer`.",
  ambiguous: '"{id}" names more than one item. `orca inbox` lists their ids.',
  notWaiting:
    'Nothing with the id "{id}" is waiting; it may have been answered already. See `orca inbox`.',
  toDecide: "To answer: orca approve {id}, or orca deny {id}",
  toAnswer: "To answer: orca answer {id} TEXT",
  shownIdHelp: "Show all of this item: its command, diff or options",
  dismissed: "Dismissed.",
  inboxEmpty: "Nothing is waiting for you.",
  allowed: "Allowed {call}",
  planApproved: "Approved the plan. It is carried out in auto-edit.",
  planDenied: "Turned the plan down. The session stays in plan mode.",
  planTakesNoFlags: "A plan takes no --scope or --note. To change it, send its session a prompt.",
  denied: "Denied {call}",
  emptyAnswer: "The answer is empty.",
  oneAnswerEach: "{count, plural, other {There are # questions.}} Give one quoted answer for each.",
  answered: "Answered.",
});
