import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { OrcaError } from "#protocol";
import { commandDescriptions } from "#protocol/messages/common/commands/description";
import { texts } from "#protocol/messages/tui/composer";
import { keyHints } from "#protocol/messages/tui/key-hints";
import type { Context, Extension } from "../app/extension.ts";
import { expandedText } from "../composer/draft.ts";
import { pick } from "../panels/picker.ts";

/** `$EDITOR` may hold arguments, so a shell reads it. The path goes as an argument, not as code. */
async function runEditor({ app }: Context, path: string): Promise<void> {
  const { spawn } = await import("node:child_process");
  const { env } = app.options;
  const isWindows = process.platform === "win32";
  const editor = env.VISUAL || env.EDITOR || (isWindows ? "notepad" : "vi");
  const code = await app.terminal.lend(
    () =>
      new Promise((resolve, reject) => {
        const child = isWindows
          ? spawn(`${editor} "${path}"`, { env, stdio: "inherit", shell: true })
          : spawn("/bin/sh", ["-c", `${editor} "$1"`, "sh", path], { env, stdio: "inherit" });
        child.once("error", reject).once("exit", resolve);
      }),
  );
  if (code === 127) throw new OrcaError(texts.noEditor({ editor }));
  if (code !== 0) throw new OrcaError(texts.editorFailed({ editor }));
}

async function editOutside(context: Context): Promise<void> {
  const { composer } = context.app;
  const { draft } = composer;
  const folder = await mkdtemp(join(tmpdir(), "orca-prompt-"));
  const path = join(folder, "prompt.md");
  try {
    await writeFile(path, expandedText(draft));
    await runEditor(context, path);
    const { legacyHookDecode } = await import("@exodus/bytes/encoding-lite.js");
    const text = legacyHookDecode(await readFile(path), "utf-8")
      .replaceAll("\r\n", "\n")
      .replace(/\n$/, "");
    composer.draft = { text, attachments: draft.attachments };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function searchHistory({ app }: Context): Promise<void> {
  const { composer } = app;
  const picked = await pick(app, {
    title: texts.historyTitle(),
    items: () => composer.storage.historyOf(app.folderParams.cwd),
    row: ({ text }) => ({ label: text.slice(0, 1000) }),
    pickLabel: keyHints.use(),
    empty: texts.noHistory(),
  });
  if (picked) composer.restore(picked);
}

export const editing: Extension = {
  commands: { editor: editOutside, history: searchHistory },
  keys: [
    { keys: ["ctrl+g"], description: commandDescriptions.editor, run: editOutside },
    { keys: ["ctrl+r"], description: commandDescriptions.history, run: searchHistory },
  ],
};
