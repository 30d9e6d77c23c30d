// What waits for the user, and the answers to it.
import {
  OrcaError,
  type Result,
  answerTo,
  choicesFor,
  oneLine,
  sendPrompt,
  snapshotOf,
  withVisibleControls,
} from "#protocol";
import { describeApproval, describeQuestion } from "../asks.ts";
import { command, json, requiredWord, text, toggle, word, words } from "../command.ts";
import type { Context } from "../context.ts";
import { note, print, printJson, printListing } from "../output.ts";

type Item = Result<"inbox/list">["items"][number];

const MAX_SUMMARY_LENGTH = 120;
const id = requiredWord("An id from `orca inbox`, a unique prefix, or the id of its session");
const noteFlag = text("Words for the model");

async function findItem(context: Context, id: string, kinds?: Item["kind"][]): Promise<Item> {
  const { items } = await (await context.connect()).persist("inbox/list", {});
  const exact = items.filter((item) => item.id === id);
  const named =
    exact.length > 0
      ? exact
      : items.filter((item) => id && [item.id, item.sessionId].some((each) => each.startsWith(id)));
  const [item, other] = named.filter(({ kind }) => kinds?.includes(kind) ?? true);
  if (item && !other) return item;
  if (item)
    throw new OrcaError(`"${id}" names more than one item. \`orca inbox\` lists their ids.`);
  if (named[0]) {
    const verb = named[0].kind === "approval" ? "approve` or `orca deny" : "answer";
    throw new OrcaError(`That ${named[0].kind} takes \`orca ${verb}\`.`);
  }
  throw new OrcaError(
    `Nothing with the id "${id}" is waiting; it may have been answered already. See \`orca inbox\`.`,
  );
}

/** The list has a line for each item; the session has the whole of it. */
async function detailsOf({ id, sessionId, kind }: Item, context: Context) {
  if (kind === "message") return {};
  const { state } = await snapshotOf(await context.connect(), sessionId);
  return {
    approval: state.approvals.find((approval) => approval.id === id),
    questions: state.questions.find((set) => set.id === id)?.questions,
  };
}

/** No part of a call that waits is left out, since it may be approved from this line alone. */
const summaryOf = ({ kind, text }: Item): string =>
  kind === "message"
    ? oneLine(text, MAX_SUMMARY_LENGTH)
    : withVisibleControls(text).replaceAll("\n", "\\n");

const howToAnswer = ({ id, kind }: Item): string =>
  kind === "approval" ? `orca approve ${id}, or orca deny ${id}` : `orca answer ${id} TEXT`;

export const inbox = command({
  operands: { id: word("Show all of this item: its command, diff or options") },
  flags: { json, clear: toggle("Dismiss this message or, with no id, all messages") },
  async run({ id, json, clear }, context) {
    if (clear) {
      const message = id === undefined ? undefined : await findItem(context, id, ["message"]);
      await context.request("inbox/dismiss", { id: message?.id });
      return note("Dismissed.");
    }
    if (id !== undefined) {
      const item = await findItem(context, id);
      const { approval, questions } = await detailsOf(item, context);
      if (json) return printJson({ ...item, approval, questions });
      print(
        approval
          ? describeApproval(approval)
          : (questions?.map(describeQuestion).join("\n\n") ?? item.text),
      );
      note(`To answer: ${howToAnswer(item)}`);
      for (const { verdict, label } of approval ? choicesFor(approval) : [])
        if (verdict.scope) note(`  --scope ${verdict.scope.padEnd(6)}  ${label}`);
      return;
    }
    const { items } = await (await context.connect()).persist("inbox/list", {});
    printListing(items, {
      json,
      empty: "Nothing is waiting for you.",
      columns: {
        ID: (item) => item.id,
        KIND: ({ kind }) => kind,
        SESSION: ({ sessionId }) => sessionId,
        ABOUT: summaryOf,
      },
    });
  },
});

export const approve = command({
  operands: { id },
  flags: {
    scope: {
      ...text("How much to allow, and for how long. `orca inbox ID` says what each would keep"),
      choices: ["once", "call", "tool", "always", "server"],
    },
    note: noteFlag,
  },
  async run({ id: given, ...more }, context) {
    const { id, sessionId, text } = await findItem(context, given, ["approval"]);
    const { scope, note: words } = more;
    await context.request("approval/respond", {
      sessionId,
      id,
      decision: "allow",
      scope,
      note: words,
      env: context.sessionEnv,
    });
    note(`Allowed ${oneLine(text, 160)}`);
  },
});

export const deny = command({
  operands: { id },
  flags: { note: noteFlag },
  async run({ id: given, note: words }, context) {
    const { id, sessionId, text } = await findItem(context, given, ["approval"]);
    await context.request("approval/respond", {
      sessionId,
      id,
      decision: "deny",
      note: words,
      env: context.sessionEnv,
    });
    note(`Denied ${oneLine(text, 160)}`);
  },
});

export const answer = command({
  operands: {
    id,
    text: words("An option's number or label, or your own words; one for each question"),
  },
  async run({ id: given, text: typed }, context) {
    const whole = typed.join(" ").trim();
    if (!whole) throw new OrcaError("The answer is empty.");
    const item = await findItem(context, given, ["question", "message"]);
    const { id, sessionId } = item;
    const env = context.sessionEnv;
    if (item.kind === "message") {
      await sendPrompt(await context.connect(), { sessionId, input: whole, env }, "turn/steer");
    } else {
      const { questions = [] } = await detailsOf(item, context);
      if (questions.length > 1 && typed.length > questions.length) {
        throw new OrcaError(
          `There are ${questions.length} questions. Give one quoted answer for each.`,
        );
      }
      const replies = questions.length > 1 ? typed : [whole];
      const answers = replies.map((reply, index) =>
        questions[index] ? answerTo(questions[index], reply) : reply,
      );
      await context.request("question/respond", { sessionId, id, answers, env });
    }
    note("Answered.");
  },
});
