import { expect } from "chai";
import { openScreen, startTui } from "./support/screen.ts";
import { bash, call, gate, inOrder, say } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const numbered = (from, to) =>
  Array.from({ length: to - from }, (_, n) => `row ${from + n}.`).join("\n\n");

/** A reply that the test writes, piece by piece. */
function openReply() {
  const opened = gate();
  const frame = (delta, finish_reason) =>
    `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
  return {
    raw: (response) =>
      opened.open(response.writeHead(200, { "content-type": "text/event-stream" })),
    write: async (content) => (await opened).write(frame({ content }, null)),
    end: async () => (await opened).end(`${frame({}, "stop")}data: [DONE]\n\n`),
  };
}

describe("the transcript", () => {
  it("streams Markdown, with highlighted code and tables that line up", async () => {
    const reply = openReply();
    const { tui } = await startTui({ script: inOrder(reply) });
    tui.send("go");
    await reply.write("**Bold** start\n\n```js\nconst a = 1;\n");
    await tui.shows("● Bold start", "const a = 1;");
    await tui.until(() => !tui.cellAt("const").isFgDefault(), "highlighting");
    expect(tui.cellAt("Bold").isBold()).to.be.ok;
    await reply.write("```\n\n| k | v |\n|---|---|\n| 你好 | 1 |\n| 🚀 | 2 |\n| abcd | 3 |");
    await reply.end();
    await tui.shows("│ abcd │ 3 │");
    const top = tui.rows().findIndex((row) => row.includes("你好"));
    const atBorder = (row) => tui.terminal.buffer.active.getLine(row).getCell(9).getChars();
    expect([top, top + 1, top + 2].map(atBorder)).to.deep.equal(["│", "│", "│"]);
  });

  it("folds reasoning and long output, and expands one or all", async () => {
    const reasoning = `Let me see. ${"Hmm. ".repeat(40)}\nSECRET-THOUGHT`;
    const { tui } = await startTui({
      rows: 50,
      script: inOrder({ ...bash("seq 101 112"), reasoning }),
    });
    tui.send("go");
    await tui.shows("⋯ thinking", "│ 112", "more lines", "● done");
    expect(tui.text()).not.to.match(/│ 101|SECRET-THOUGHT/);
    tui.press("ctrl+o");
    await tui.shows("│ 101");
    expect(tui.text()).not.to.include("SECRET-THOUGHT");
    tui.press("ctrl+shift+o");
    await tui.shows("│ 101", "SECRET-THOUGHT");
  });

  it("shows a command's output under the rail while it runs", async () => {
    const command = "echo so-$((6*7)); until [ -e go ]; do sleep 0.05; done";
    const { w, tui } = await startTui({
      script: inOrder(bash(command, { yield_time_ms: 30_000 })),
    });
    tui.send("go");
    await tui.shows("○ Bash", "│ so-42");
    w.write("go", "");
    await tui.shows("● Bash", "● done");
  });

  it("says what a patch moved and deleted, and shows a syntax warning", async () => {
    const patch = (body) =>
      call("apply_patch", { input: `*** Begin Patch\n${body}\n*** End Patch` });
    const { tui } = await startTui({
      rows: 40,
      files: { "a.txt": "a\n", "b.txt": "b\n", "c.png": "\0", "d.json": "[1]\n" },
      script: inOrder(
        patch("*** Update File: a.txt\n*** Move to: zé.txt"),
        patch("*** Delete File: b.txt\n*** Delete File: c.png"),
        call("edit", { path: "d.json", old_text: "]", new_text: "" }),
      ),
    });
    tui.send("go");
    await tui.shows(
      "a.txt moved to zé.txt",
      "b.txt deleted",
      "c.png deleted",
      "d.json now has a syntax error at line 1",
    );
  });

  it("shows coloured diffs, the plan as a checklist, and usage in the status bar", async () => {
    const plan = [
      { step: "Edit it", status: "completed" },
      { step: "Test it", status: "in_progress" },
    ];
    const { tui } = await startTui({
      script: inOrder(
        call("edit", { path: "README.md", old_text: "sample", new_text: "better" }),
        call("update_plan", { plan }),
      ),
    });
    tui.send("go");
    await tui.shows("Edit README.md · +1 -1", "✓ Edit it", "▸ Test it", "● done");
    expect(tui.cellAt("- sample").getBgColor()).not.to.equal(tui.cellAt("+ better").getBgColor());
    expect(tui.rows().at(-1)).to.match(
      /auto-edit · deepseek-flash max · 100% context left · <?\$0\.\d+ · 60% cached/,
    );
  });

  it("holds its place while a reply grows and the window is resized, and loses no line", async () => {
    const reply = openReply();
    const { tui } = await startTui({ script: inOrder(reply) });
    const seen = () => [...tui.text().matchAll(/row (\d+)\./g)].map(([, n]) => Number(n));
    tui.send("go");
    await reply.write(numbered(0, 60));
    await tui.shows("row 59.");
    tui.press("pageup", "wheelup");
    await tui.shows("more below");
    tui.type("x");
    await tui.shows("› x");
    const [top] = seen();
    await reply.write(`\n\n${numbered(60, 90)}`);
    await reply.end();
    await tui.hides("esc to interrupt");
    tui.resize(60, 24);
    await tui.shows(/^─{60}\n› x\n─{60}$/m);
    expect(seen()).to.deep.equal(seen().map((_, n) => top + n));
    tui.press("end");
    await tui.shows("row 89.");
  });

  it("finds text, also in history that was not loaded yet", async () => {
    const w = await createWorld({ script: ({ said }) => say(`answer to ${said.at(-1)}.`) });
    const client = await w.client();
    const id = await client.open();
    for (let n = 1; n <= 60; n++)
      await client.prompt(id, `question ${n}`).then(() => client.nth("turn.completed", n));
    const tui = openScreen(w, ["attach", id]);
    await tui.shows("answer to question 60.");
    tui.press("ctrl+f");
    await tui.shows("Find");
    tui.type("question 2.");
    await tui.shows("answer to question 2.");
    expect(tui.cellAt("question 2.").isInverse()).to.be.ok;
  });

  it("copies a reply or its code as source, through OSC 52", async () => {
    const code = `\tconst long = "${"x".repeat(150)}";`;
    const { tui } = await startTui({
      script: inOrder(say(`**Use**\n\n\`\`\`js\n${code}\n\`\`\``), say("last")),
    });
    tui.send("one");
    tui.send("two");
    await tui.shows("● last");
    const copies = (command, text) => (
      tui.send(command),
      tui.until(() => tui.clipboard === text, command)
    );
    await copies("/copy", "last");
    await copies("/copy 2", `**Use**\n\n\`\`\`js\n${code}\n\`\`\``);
    await copies("/copy code", code);
  });

  it("keeps what is meant for the model out of a call's card", async () => {
    const { tui } = await startTui({
      script: inOrder(
        call("find_tools", { query: "web_fetch" }),
        call("bash", { command: "echo up; sleep 600", yield_time_ms: 100 }),
        call("bash", { command: "git push origin main" }),
      ),
    });
    tui.send("go");
    await tui.answer("Deny, and say", "5");
    await tui.shows("What should it do instead?");
    tui.send("open a pull request");
    await tui.shows(
      "● Find tools web_fetch",
      "in the background",
      "│ open a pull request",
      "● done",
    );
    expect(tui.text()).not.to.match(/"parameters"|task_id|Still running|The user denied/);
  });

  it("clears the screen on Ctrl+L, and keeps the conversation", async () => {
    const { w, tui } = await startTui({ script: inOrder(say("first answer")) });
    tui.send("one");
    await tui.shows("first answer", "Describe a task");
    tui.press("ctrl+l");
    await tui.hides("first answer");
    tui.send("two");
    await tui.shows("● done");
    expect(w.steps()[1].text).to.include("first answer");
  });

  it("never passes on control sequences from the model, a tool or a file's name", async () => {
    const escapes =
      "\u001b]52;c;UFdORUQ=\u0007\u001b]0;PWNED\u0007\u001b[?1049l\u001bP+q\u001b\\\u009b6n\u202e";
    const { w, tui } = await startTui({
      rows: 40,
      files: { "e.txt": `${escapes}in-file\n`, "name\u001b[6n.txt": "" },
      script: inOrder(
        {
          reasoning: escapes,
          calls: [
            { name: "bash", args: { command: "cat e.txt; ls" } },
            { name: `tool${escapes}`, args: {} },
            { name: "update_plan", args: { plan: [{ step: escapes, status: "pending" }] } },
            { name: "write_file", args: { path: "w\u001b[6n.txt", content: escapes } },
          ],
        },
        { text: [...Array.from(escapes), `[link](${escapes}) the end`] },
      ),
    });
    tui.paste(`${escapes}go`);
    tui.press("enter");
    await tui.shows("in-file", "the end");
    tui.type("@name");
    await tui.shows(/› name.*\.txt/);
    for (const sequence of [
      "\u001b]52",
      "\u001b]0;",
      "\u001b[?1049l",
      "\u001bP",
      "\u001b[6n",
      "\u009b",
      "\u202e",
    ])
      expect(tui.output.includes(sequence), JSON.stringify(sequence)).to.equal(false);
    expect(w.has("w\u001b[6n.txt")).to.equal(true);
  });
});
