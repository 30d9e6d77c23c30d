import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "chai";

const script = fileURLToPath(new URL("../scripts/check-messages.mjs", import.meta.url));

/** Runs the check on a source tree of these files, each given as its lines. */
function check(files: Record<string, string[]>) {
  const cwd = mkdtempSync(join(tmpdir(), "orca-messages-"));
  try {
    for (const [file, lines] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, file)), { recursive: true });
      writeFileSync(join(cwd, file), lines.join("\n"));
    }
    const { status, stderr } = spawnSync(process.execPath, [script], { cwd, encoding: "utf8" });
    return { status, stderr, places: stderr.match(/^\S+:\d+(?=: )/gm) ?? [] };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const everyLineOf = (files: Record<string, string[]>) =>
  Object.entries(files).flatMap(([file, lines]) => lines.map((_, at) => `${file}:${at + 1}`));

describe("the check of messages", () => {
  it("names prose in a client, and a daemon's error that has no id", () => {
    const files = {
      "client-cli/src/a.ts": [
        'note("There are no sessions.");',
        'note("Dismissed.");',
        "note(`exit ${code}`);",
        "note(`${count} files`);",
        'note(name + " is gone");',
        'note("orca: it broke");',
      ],
      "client-web/src/a.tsx": ["<b>save</b>;", '<input placeholder="Ask anything" />;'],
      "protocol/src/view/a.ts": ['const choice = { label: "Allow" };'],
      "daemon/src/a.ts": [
        'new OrcaError("busy");',
        "new OrcaError(`${path}!`, code);",
        'new OrcaError(isGone ? texts.gone() : "No " + name);',
      ],
    };
    const { status, places } = check(files);
    expect(places).to.have.members(everyLineOf(files));
    expect(status).to.equal(1);
  });

  it("passes code, commands and what is exempt", () => {
    const { status, stderr } = check({
      "client-cli/src/a.ts": [
        'import { a } from "./Some File.ts";',
        'type Key = "Page Down";',
        'if (key === "Enter" || line.startsWith("diff --git a")) request("session/find");',
        'const table = { "Content-Type": "text/plain", usage: "rename <id> <title..>" };',
        "const advice = `orca exec resume ${id}`;",
        "// untranslated: a model reads it.",
        'const tool = { name: "Read", description: "Reads a file" };',
      ],
      "client-cli/src/b.ts": ["// untranslated: for a model.", 'import "a";', 'say("Do it.");'],
      "client-cli/src/a.test.ts": ['it("says so");'],
      "client-web/src/a.tsx": ['<b class={on ? "row wide" : "row"}>{texts.save()} · {n}</b>;'],
      "protocol/src/wire/a.ts": ['text("The id of a session");'],
      "daemon/src/a.ts": ['new OrcaError(texts.gone({ name: "a b" })); log("It is gone");'],
    });
    expect(stderr).to.equal("");
    expect(status).to.equal(0);
  });

  it("exempts only the code after the comment, and only with a reason", () => {
    const { places } = check({
      "client-cli/src/a.ts": [
        "// untranslated: a model reads it.",
        'say("Do it.");',
        'note("It is done.");',
        "// untranslated:",
        'say("Do it again.");',
      ],
    });
    expect(places).to.deep.equal(["client-cli/src/a.ts:3", "client-cli/src/a.ts:5"]);
  });

  it("names an entry that no source uses", () => {
    const { status, stderr, places } = check({
      "protocol/src/messages/cli/a.ts": [
        'export const texts = defineTexts("cli.a", { called: "A", passed: "B",',
        '  tested: "C" });',
        'export const states = defineTexts("cli.a", { "needs-login": "D" });',
      ],
      "protocol/src/view/a.ts": [
        'import { texts } from "../messages/cli/a.ts";',
        "texts.called();",
      ],
      "client-cli/src/a.ts": [
        'import { states, texts as own } from "#protocol/messages/cli/a";',
        "toggle(own.passed, states[status](), other.own, other.tested);",
      ],
      "client-cli/src/a.test.ts": [
        'import { texts } from "#protocol/messages/cli/a";',
        "texts.tested();",
      ],
    });
    expect(places).to.deep.equal(["protocol/src/messages/cli/a.ts:2"]);
    expect(stderr).to.include("no source uses cli.a.tested");
    expect(status).to.equal(1);
  });
});
