// Driving a session from a script.
import { OrcaError, type SessionState, oneLine, openFeed, sendPrompt, statusOf } from "#protocol";
import { texts } from "#protocol/messages/cli/control";
import { heads } from "#protocol/messages/cli/heads";
import { states } from "#protocol/messages/cli/states";
import { command, json, optionalSessionId, sessionId, toggle, words } from "../command.ts";
import { labelOf } from "../label.ts";
import { note, print, printJson, printListing } from "../output.ts";
import { exitCodes } from "../run/reporter.ts";
import { readPrompt } from "../run/stdin.ts";
import { TextReporter } from "../run/text-reporter.ts";

export const send = command({
  operands: { id: sessionId, text: words(texts.sendTextHelp) },
  flags: { steer: toggle(texts.sendSteerHelp), json },
  async run({ id, text, steer, json }, context) {
    const prompt = await readPrompt(text, { useStdin: text.join(" ") === "-" });
    const { id: sessionId, status } = await context.findSession(id);
    const client = await context.connect();
    if (Object.keys(context.settings).length > 0)
      await client.persist("session/update", { sessionId, ...context.settings });
    const request = { sessionId, input: prompt.input, env: context.sessionEnv };
    const turnId = await sendPrompt(client, request, steer ? "turn/steer" : "turn/start");
    const isQueued = !steer && (status === "running" || status === "waiting");
    if (json) printJson({ sessionId, turnId });
    else note(isQueued ? texts.queued({ sessionId }) : texts.sent({ sessionId }));
  },
});

function hintsOf({ approvals, questions }: SessionState): string[] {
  return [
    ...approvals.map(({ id, tool, target }) =>
      texts.waitingForApproval({ id, call: oneLine(`${tool} ${target}`, 120) }),
    ),
    ...questions.map(({ id }) => texts.waitingForAnswer({ id })),
  ];
}

export const wait = command({
  operands: { id: sessionId },
  flags: { json },
  async run({ id, json }, context) {
    const { id: sessionId } = await context.findSession(id);
    const feed = await openFeed(await context.connect(), sessionId);
    let state = feed.initial;
    for (let hinted: string[] = []; statusOf(state) !== "idle"; { state } = await feed.next()) {
      if (statusOf(state) === "interrupted") {
        throw new OrcaError(texts.interrupted({ sessionId }));
      }
      const hints = hintsOf(state);
      for (const hint of hints) if (!hinted.includes(hint)) note(hint);
      hinted = hints;
    }
    const { lastTurn } = state;
    if (json) printJson({ sessionId, ...lastTurn });
    else if (lastTurn) new TextReporter().ended(lastTurn, { isKept: false });
    else note(texts.noTurn());
    return exitCodes[lastTurn?.status ?? "success"];
  },
});

export const stop = command({
  operands: { id: optionalSessionId },
  async run({ id }, context) {
    const { id: sessionId } = await context.findSession(id);
    await (await context.connect()).persist("session/stop", { sessionId });
    note(texts.stopped({ sessionId }));
  },
});

export const status = command({
  flags: { json },
  async run({ json }, context) {
    const [daemon, { sessions }, { items: inbox }] = await Promise.all([
      context.request("daemon/status", {}),
      context.request("session/watch", {}),
      context.request("inbox/list", {}),
    ]);
    if (json) return printJson({ daemon, sessions, inbox });
    print(
      texts.status({
        version: daemon.version,
        pid: String(daemon.pid),
        tasks: daemon.runningTasks,
        inbox: inbox.length,
      }),
    );
    printListing(sessions, {
      json,
      empty: texts.statusEmpty(),
      columns: [
        [heads.id(), ({ id }) => id],
        [heads.status(), ({ status }) => labelOf(states, status)],
        [heads.folder(), ({ cwd }) => cwd],
        [heads.title(), ({ title }) => title],
      ],
    });
  },
});
