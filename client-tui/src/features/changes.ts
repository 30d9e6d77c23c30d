// Reviewing what the agent changed, and taking it back.
import {
  type FileDiff,
  OrcaError,
  type Params,
  ago,
  confirm,
  plural,
  restore,
  textOfDiff,
} from "#protocol";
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
  muted(status === "modified" ? "" : ` (${status})`),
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
        muted(`line ${firstChangedLine(text)}  `),
        span(/\n[+-](.*)/.exec(text)?.[1]?.trim() ?? ""),
      ],
      detail: diffStat(text),
    }),
    preview: (hunk, width) => rowsOfDiff({ ...file, hunks: [hunk] }, width, PREVIEW_LENGTH),
    actions: [
      {
        key: "enter",
        label: "view",
        run: (hunk) => showDiff(context, "Hunk", [{ ...file, hunks: [hunk] }]),
      },
      { key: "ctrl+k", label: "keep", run: closingWhenDone(keep) },
      { key: "ctrl+r", label: "revert", run: closingWhenDone(revert) },
    ],
    empty: "This change has no lines to choose from. Keep or revert the whole file.",
  });
}

async function reviewFiles(context: Context): Promise<void> {
  const { keep, revert } = reviewing(context);
  const revertAll = async () => {
    const question = { title: "Revert every change here?", body: "/redo brings them back." };
    if (await confirm(context.app, { ...question, action: "Revert all" })) await revert({});
  };
  await pick(context.app, {
    title: "Changes",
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
      { key: "enter", label: "hunks", run: (file) => reviewHunks(context, file) },
      { key: "ctrl+k", label: "keep", run: ({ path }) => keep({ path }) },
      { key: "ctrl+r", label: "revert", run: ({ path }) => revert({ path }) },
      { key: "ctrl+y", label: "keep all", run: () => keep({}) },
      { key: "ctrl+x", label: "revert all", run: revertAll },
    ],
    empty: "No change awaits review.",
    watch: (reload) =>
      context.client.on("session/event", ({ sessionId, type }) => {
        if (sessionId === context.sessionId && type.startsWith("changes.")) reload();
      }),
  });
}

async function rewind(context: Context): Promise<void> {
  const { app, client, sessionId } = context;
  const prompt = await pick(app, {
    title: "Rewind to just before",
    items: async () => (await client.request("session/prompts", { sessionId })).prompts.reverse(),
    row: ({ messageId, text, at, changedFiles }) => ({
      id: messageId,
      label: text.replaceAll(/\s+/g, " "),
      detail: `${changedFiles > 0 ? `${plural(changedFiles, "file")} · ` : ""}${ago(at)}`,
    }),
    empty: "This session has no prompts yet.",
  });
  const scope =
    prompt &&
    (await choose(app, {
      title: "Rewind what?",
      body: prompt.text,
      choices: [
        { label: "Code and conversation", value: "both" as const },
        { label: "Code only", value: "code" as const },
        { label: "Conversation only", value: "conversation" as const },
      ],
    }));
  if (!prompt || !scope) return;
  const result = await restore(context, (how) =>
    client.request("session/rewind", { sessionId, at: prompt.messageId, scope, ...how }),
  );
  if (result?.prompt) app.composer.restoreInput([{ type: "text", text: result.prompt }]);
}

const titles = { undo: "Undone", redo: "Redone", rewind: "Code rewound", revert: "Reverted" };

const isSecondPress = secondPress();

export const changes: Extension = {
  commands: {
    changes: reviewFiles,
    async diff(context, of) {
      if (of && of !== "turn") throw new OrcaError("Use /diff or /diff turn.");
      const files = await diffsOf(context, of ? "turn" : "session");
      if (files.length > 0) await showDiff(context, `Changes of this ${of || "session"}`, files);
      else context.app.notify("Nothing has changed.");
    },
    rewind,
  },
  keys: [
    {
      keys: ["escape"],
      description: "Twice, between turns: rewind",
      when: ({ app, session }) =>
        app.composer.isEmpty &&
        !session.isUnused &&
        !session.isBusy &&
        !session.viewport.isScrolled,
      run: (context) =>
        isSecondPress() ? rewind(context) : context.app.notify("Press esc again to rewind."),
    },
  ],
  eventCards: {
    "changes.restored": ({ action, edits: shown, hidden = [] }, layout) => {
      const edits = [...shown, ...hidden.filter(({ path }) => !/(^|\/)\.git(\/|$)/.test(path))];
      const names = edits.map(({ path, after }) => (after ? path : `${path} (removed)`));
      const count = edits.length > 0 ? plural(edits.length, "path") : "no file had to change";
      return [
        ...layout.heading([bold(titles[action]), muted(` · ${count}`)], "violet", "↶"),
        ...layout.output(names.map(onOneLine).join("\n")),
      ];
    },
  },
};
