// What waits for the user, and the answers to it.
import {
  OrcaError,
  answerTo,
  choicesFor,
  oneLine,
  sendPrompt,
  withVisibleControls,
} from "#protocol";
import { type InboxItem as Item, detailsOf } from "#protocol/actions/inbox";
import { heads } from "#protocol/messages/cli/heads";
import { texts } from "#protocol/messages/cli/inbox";
import { kinds } from "#protocol/messages/cli/kinds";
import { describeApproval, describeQuestion } from "../asks.ts";
import { command, json, requiredWord, text, toggle, word, words } from "../command.ts";
import type { Context } from "../context.ts";
import { labelOf } from "../label.ts";
import { note, print, printJson, printListing } from "../output.ts";

const MAX_SUMMARY_LENGTH = 120;
const id = requiredWord(texts.idHelp);
const noteFlag = text(texts.noteHelp);

const wrongCommand = {
  approval: texts.isApproval,
  question: texts.isQuestion,
  plan: texts.isPlan,
  message: texts.isMessage,
};

async function findItem(context: Context, id: string, wanted?: Item["kind"][]): Promise<Item> {
  const { items } = await (await context.connect()).persist("inbox/list", {});
  const exact = items.filter((item) => item.id === id);
  const named =
    exact.length > 0
      ? exact
      : items.filter((item) => id && [item.id, item.sessionId].some((each) => each.startsWith(id)));
  const [item, other] = named.filter(({ kind }) => wanted?.includes(kind) ?? true);
  if (item && !other) return item;
  if (item) throw new OrcaError(texts.ambiguous({ id }));
  if (named[0]) throw new OrcaError(wrongCommand[named[0].kind]());
  throw new OrcaError(texts.notWaiting({ id }));
}

/** No part of a call that waits is left out, since it may be approved from this line alone. */
const summaryOf = ({ kind, text }: Item): string =>
  kind === "message"
    ? oneLine(text, MAX_SUMMARY_LENGTH)
    : withVisibleControls(text).replaceAll("\n", "\\n");

const howToAnswer = ({ id, kind }: Item): string =>
  kind === "approval" || kind === "plan" ? texts.toDecide({ id }) : texts.toAnswer({ id });

export const inbox = command({
  operands: { id: word(texts.shownIdHelp) },
  flags: { json, clear: toggle(texts.clearHelp) },
  async run({ id, json, clear }, context) {
    if (clear) {
      const message = id === undefined ? undefined : await findItem(context, id, ["message"]);
      await context.request("inbox/dismiss", { id: message?.id });
      return note(texts.dismissed());
    }
    if (id !== undefined) {
      const item = await findItem(context, id);
      const { approval, questions: set, plan } = await detailsOf(await context.connect(), item);
      const questions = set?.questions;
      if (json) return printJson({ ...item, approval, questions, plan });
      print(
        approval
          ? describeApproval(approval)
          : (questions?.map(describeQuestion).join("\n\n") ?? plan ?? item.text),
      );
      note(howToAnswer(item));
      for (const { verdict, label } of approval ? choicesFor(approval) : [])
        if (verdict.scope) note(`  --scope ${verdict.scope.padEnd(6)}  ${label}`);
      return;
    }
    const { items } = await (await context.connect()).persist("inbox/list", {});
    printListing(items, {
      json,
      empty: texts.inboxEmpty(),
      columns: [
        [heads.id(), (item) => item.id],
        [heads.kind(), ({ kind }) => labelOf(kinds, kind)],
        [heads.session(), ({ sessionId }) => sessionId],
        [heads.about(), summaryOf],
      ],
    });
  },
});

async function decidePlan(
  context: Context,
  { id: turnId, sessionId }: Item,
  decision: "approve" | "keep_planning",
  flag: string | undefined,
): Promise<void> {
  if (flag !== undefined) throw new OrcaError(texts.planTakesNoFlags());
  await context.request("plan/respond", { sessionId, turnId, decision, env: context.sessionEnv });
  note(decision === "approve" ? texts.planApproved() : texts.planDenied());
}

export const approve = command({
  operands: { id },
  flags: {
    scope: {
      ...text(texts.approveScopeHelp),
      choices: ["once", "call", "tool", "always", "server"],
    },
    note: noteFlag,
  },
  async run({ id: given, ...more }, context) {
    const item = await findItem(context, given, ["approval", "plan"]);
    const { scope, note: words } = more;
    if (item.kind === "plan") return decidePlan(context, item, "approve", scope ?? words);
    const { id, sessionId, text } = item;
    await context.request("approval/respond", {
      sessionId,
      id,
      decision: "allow",
      scope,
      note: words,
      env: context.sessionEnv,
    });
    note(texts.allowed({ call: oneLine(text, 160) }));
  },
});

export const deny = command({
  operands: { id },
  flags: { note: noteFlag },
  async run({ id: given, note: words }, context) {
    const item = await findItem(context, given, ["approval", "plan"]);
    if (item.kind === "plan") return decidePlan(context, item, "keep_planning", words);
    const { id, sessionId, text } = item;
    await context.request("approval/respond", {
      sessionId,
      id,
      decision: "deny",
      note: words,
      env: context.sessionEnv,
    });
    note(texts.denied({ call: oneLine(text, 160) }));
  },
});

export const answer = command({
  operands: {
    id,
    text: words(texts.answerTextHelp),
  },
  async run({ id: given, text: typed }, context) {
    const whole = typed.join(" ").trim();
    if (!whole) throw new OrcaError(texts.emptyAnswer());
    const item = await findItem(context, given, ["question", "message"]);
    const { id, sessionId } = item;
    const env = context.sessionEnv;
    if (item.kind === "message") {
      await sendPrompt(await context.connect(), { sessionId, input: whole, env }, "turn/steer");
    } else {
      const { questions: set } = await detailsOf(await context.connect(), item);
      const questions = set?.questions ?? [];
      if (questions.length > 1 && typed.length > questions.length) {
        throw new OrcaError(texts.oneAnswerEach({ count: questions.length }));
      }
      const replies = questions.length > 1 ? typed : [whole];
      const answers = replies.map((reply, index) =>
        questions[index] ? answerTo(questions[index], reply) : reply,
      );
      await context.request("question/respond", { sessionId, id, answers, env });
    }
    note(texts.answered());
  },
});
