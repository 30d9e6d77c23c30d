// Reviewing what the agent changed, and taking it back.
import {
  type FileDiff,
  OrcaError,
  type Params,
  ago,
  confirm,
  restore,
  textOfDiff,
} from "#protocol";
import { texts } from "#protocol/messages/tui/changes";
import { keyHelp } from "#protocol/messages/tui/key-help";
import { keyHints } from "#protocol/messages/tui/key-hints";
import type { Context, Extension } from "../app/extension.ts";
import { secondPress } from "../app/second-press.ts";
import { choose } from "../panels/choice.ts";
import { pick } from "../panels/picker.ts";
import { view } from "../panels/viewer.ts";
import { diffLines, diffStat } from "../text/diff.ts";
import { type Line, bold, muted, restyle, span, wrap } from "../text/styled.ts";

type Part = Omit<Params<"changes/keep">, "sessionId">;

const PREVIEW_LENGTH = 20_000;

async function diffsOf({ app, client, sessionId }: Context, of: Params<"changes/diff">["of"]) {
  return (await client.request("changes/diff", { sessionId, of, env: app.env })).files;
}

function reviewing(context: Context) {
  const { client, sessionId } = context;
  return {
    keep: (part: Part) => client.request("changes/keep", { sessionId, ...part }),
    revert: (part: Part) =>
      restore(context, (how) => client.request("changes/revert", { sessionId, ...part, ...how })),
  };
}

/** A line end in a name would pass for a second file. */
const onOneLine = (path: string) => path.replaceAll("\n", "\\n");

/** A hunk's header counts from its context. */
const firstChangedLine = (hunk: string) =>
  Number(/\+(\d+)/.exec(hunk)?.[1]) +
  hunk
    .split("\n")
    .slice(1)
    .findIndex((row) => !row.startsWith(" "));

const labelOf = ({ path, status }: FileDiff): Line => [
  span(onOneLine(path)),
  muted(status === "modified" ? "" : ` (${texts[status]()})`),
];

/** The label says that a file is new or gone, so the header need not. */
const rowsOfDiff = (file: FileDiff, width: number, maxLength = Infinity): Line[] =>
  diffLines(
    textOfDiff([file])
      .replace(/^(new|deleted) file mode .*\n/m, "")
      .slice(0, maxLength),
    width,
  );

const showDiff = ({ app }: Context, title: string, files: FileDiff[]) =>
  view(app, {
    title,
    fullScreen: true,
    content: (width) =>
      files.flatMap((file) => [
        ...wrap(restyle(labelOf(file), { bold: true }), width),
        ...rowsOfDiff(file, width),
        [],
      ]),
  });

async function reviewHunks(context: Context, file: FileDiff): Promise<void> {
  const { path } = file;
  const { keep, revert } = reviewing(context);
  const hunks = async () =>
    (await diffsOf(context, "unreviewed")).flatMap((each) =>
      each.path === path ? each.hunks : [],
    );
  const closingWhenDone =
    (act: (part: Part) => unknown) => async (hunk: FileDiff["hunks"][number]) => {
      await act({ path, hunkId: hunk.id });
      return (await hunks()).length === 0 && "close";
    };
  await pick(context.app, {
    title: path,
    fullScreen: true,
    items: hunks,
    row: ({ id, text }) => ({
      id,
      label: [
        muted(`${texts.line({ number: firstChangedLine(text) })}  `),
        span(/\n[+-](.*)/.exec(text)?.[1]?.trim() ?? ""),
      ],
      detail: diffStat(text),
    }),
    preview: (hunk, width) => rowsOfDiff({ ...file, hunks: [hunk] }, width, PREVIEW_LENGTH),
    actions: [
      {
        key: "enter",
        label: keyHints.view(),
        run: (hunk) => showDiff(context, texts.hunk(), [{ ...file, hunks: [hunk] }]),
      },
      { key: "ctrl+k", label: keyHints.keep(), run: closingWhenDone(keep) },
      { key: "ctrl+r", label: keyHints.revert(), run: closingWhenDone(revert) },
    ],
    empty: texts.noHunks(),
  });
}

async function reviewFiles(context: Context): Promise<void> {
  const { keep, revert } = reviewing(context);
  const revertAll = async () => {
    const question = { title: texts.revertAllTitle(), body: texts.revertAllBody() };
    if (await confirm(context.app, { ...question, action: texts.revertAll() })) await revert({});
  };
  await pick(context.app, {
    title: texts.title(),
    fullScreen: true,
    items: () => diffsOf(context, "unreviewed"),
    row: (file) => ({
      id: `${file.path} ${file.hunks[0]?.id}`,
      label: labelOf(file),
      detail: [
        span(`+${file.added}`, { color: "success" }),
        span(` -${file.removed}`, { color: "danger" }),
      ],
    }),
    preview: (file, width) => rowsOfDiff(file, width, PREVIEW_LENGTH),
    actions: [
      { key: "enter", label: keyHints.hunks(), run: (file) => reviewHunks(context, file) },
      { key: "ctrl+k", label: keyHints.keep(), run: ({ path }) => keep({ path }) },
      { key: "ctrl+r", label: keyHints.revert(), run: ({ path }) => revert({ path }) },
      { key: "ctrl+y", label: keyHints.keepAll(), run: () => keep({}) },
      { key: "ctrl+x", label: keyHints.revertAll(), run: revertAll },
    ],
    empty: texts.noneToReview(),
    watch: (reload) =>
      context.client.on("session/event", ({ sessionId, type }) => {
        if (sessionId === context.sessionId && type.startsWith("changes.")) reload();
      }),
  });
}

async function rewind(context: Context): Promise<void> {
  const { app, client, sessionId } = context;
  const prompt = await pick(app, {
    title: texts.rewindTitle(),
    items: async () => (await client.request("session/prompts", { sessionId })).prompts.reverse(),
    row: ({ messageId, text, at, changedFiles }) => ({
      id: messageId,
      label: text.replaceAll(/\s+/g, " "),
      detail: `${changedFiles > 0 ? `${texts.files({ count: changedFiles })} · ` : ""}${ago(at)}`,
    }),
    empty: texts.noPrompts(),
  });
  const scope =
    prompt &&
    (await choose(app, {
      title: texts.scopeTitle(),
      body: prompt.text,
      choices: [
        { label: texts.both(), value: "both" as const },
        { label: texts.codeOnly(), value: "code" as const },
        { label: texts.conversationOnly(), value: "conversation" as const },
      ],
    }));
  if (!prompt || !scope) return;
  const result = await restore(context, (how) =>
    client.request("session/rewind", { sessionId, at: prompt.messageId, scope, ...how }),
  );
  if (result?.prompt) app.composer.restoreInput([{ type: "text", text: result.prompt }]);
}

const titles = {
  undo: texts.undone,
  redo: texts.redone,
  rewind: texts.rewound,
  revert: texts.reverted,
};

const isSecondPress = secondPress();

export const changes: Extension = {
  commands: {
    changes: reviewFiles,
    async diff(context, of) {
      if (of && of !== "turn") throw new OrcaError(texts.diffUsage());
      const files = await diffsOf(context, of ? "turn" : "session");
      if (files.length > 0) await showDiff(context, of ? texts.ofTurn() : texts.ofSession(), files);
      else context.app.notify(texts.unchanged());
    },
    rewind,
  },
  keys: [
    {
      keys: ["escape"],
      description: keyHelp.rewind,
      when: ({ app, session }) =>
        app.composer.isEmpty &&
        !session.isUnused &&
        !session.isBusy &&
        !session.viewport.isScrolled,
      run: (context) =>
        isSecondPress() ? rewind(context) : context.app.notify(texts.pressAgainToRewind()),
    },
  ],
  eventCards: {
    "changes.restored": ({ action, edits: shown, hidden = [] }, layout) => {
      const edits = [...shown, ...hidden.filter(({ path }) => !/(^|\/)\.git(\/|$)/.test(path))];
      const names = edits.map(({ path, after }) => (after ? path : texts.removed({ path })));
      const count = edits.length > 0 ? texts.paths({ count: edits.length }) : texts.noPaths();
      return [
        ...layout.heading([bold(titles[action]()), muted(` · ${count}`)], "violet", "↶"),
        ...layout.output(names.map(onOneLine).join("\n")),
      ];
    },
  },
};
