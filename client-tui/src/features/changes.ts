// Reviewing what the agent changed, and taking it back.
import {
  type DiffScope,
  type FileDiff,
  type ReviewPart,
  diffScopeIn,
  firstChangedLine,
  keep,
  pathOnOneLine,
  readDiff,
  restoredSummary,
  revert,
  rewindChoices,
  rewindTo,
  textOfDiff,
} from "#protocol";
import { changeTexts } from "#protocol/messages/common/changes";
import { texts } from "#protocol/messages/tui/changes";
import { keyHelp } from "#protocol/messages/tui/key-help";
import { keyHints } from "#protocol/messages/tui/key-hints";
import type { Context, Extension } from "../app/extension.ts";
import { secondPress } from "../app/second-press.ts";
import { pick } from "../panels/picker.ts";
import { view } from "../panels/viewer.ts";
import { diffLines, diffStat } from "../text/diff.ts";
import { type Line, bold, muted, restyle, span, wrap } from "../text/styled.ts";

const PREVIEW_LENGTH = 20_000;

const diffsOf = async (context: Context, of: DiffScope) => (await readDiff(context, { of })).files;

const labelOf = ({ path, status }: FileDiff): Line => [
  span(pathOnOneLine(path)),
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
  const hunks = async () =>
    (await diffsOf(context, "unreviewed")).flatMap((each) =>
      each.path === path ? each.hunks : [],
    );
  const closingWhenDone =
    (act: (context: Context, part: ReviewPart) => unknown) =>
    async (hunk: FileDiff["hunks"][number]) => {
      await act(context, { path, hunkId: hunk.id });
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
      { key: "ctrl+k", label: keyHints.keep(), run: ({ path }) => keep(context, { path }) },
      { key: "ctrl+r", label: keyHints.revert(), run: ({ path }) => revert(context, { path }) },
      { key: "ctrl+y", label: keyHints.keepAll(), run: () => keep(context, {}) },
      { key: "ctrl+x", label: keyHints.revertAll(), run: () => revert(context, {}) },
    ],
    empty: texts.noneToReview(),
    watch: (reload) =>
      context.client.on("session/event", ({ sessionId, type }) => {
        if (sessionId === context.sessionId && type.startsWith("changes.")) reload();
      }),
  });
}

async function rewind(context: Context): Promise<void> {
  const { app } = context;
  const picked = await pick(app, {
    title: changeTexts.rewindTitle(),
    items: () => rewindChoices(context),
    row: ({ label, detail, value }) => ({ id: value.messageId, label, detail }),
    empty: changeTexts.noPrompts(),
  });
  const result = picked && (await rewindTo(context, picked.value));
  if (result?.prompt) app.composer.restoreInput([{ type: "text", text: result.prompt }]);
}

const isSecondPress = secondPress();

export const changes: Extension = {
  commands: {
    changes: reviewFiles,
    async diff(context, of) {
      const files = await diffsOf(context, diffScopeIn(of));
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
    "changes.restored": (restored, layout) => {
      const { title, count, names } = restoredSummary(restored);
      return [
        ...layout.heading([bold(title), muted(` · ${count}`)], "violet", "↶"),
        ...layout.output(names),
      ];
    },
  },
};
