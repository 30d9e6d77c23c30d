import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { expect } from "chai";
import { attend } from "./support/attended.ts";
import { savedForms } from "./support/saved-forms.ts";
import { call, inOrder } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const patch = (...parts) =>
  call("apply_patch", { input: ["*** Begin Patch", ...parts, "*** End Patch"].join("\n") });
const add = (path, line = "new") => `*** Add File: ${path}\n+${line}`;
const update = (path, from = "old", to = "new") => `*** Update File: ${path}\n@@\n-${from}\n+${to}`;
const move = (from, to) => `*** Update File: ${from}\n*** Move to: ${to}`;
const remove = (path) => `*** Delete File: ${path}`;
const rule = (tool, decision, pattern?) =>
  `[[permissions.rules]]\ntool = "${tool}"\ndecision = "${decision}"\n${pattern ? `pattern = "${pattern}"\n` : ""}`;

const scripted = (files, ...replies) => createWorld({ files, script: inOrder(...replies) });
const status = (w) => w.git("status", "--porcelain");

describe("apply_patch", () => {
  it("names the line of each hunk's first change, in the new file", async () => {
    const hunks = "@@\n d\n-e\n+E\n@@\n a\n+x\n+y\n b";
    const w = await scripted({ f: "a\nb\nc\nd\ne\n" }, patch(`*** Update File: f\n${hunks}`));
    await w.exec(["go"]);
    expect(w.results()).to.eql(["Edited f at lines 2, 7."]);
  });

  it("adds, updates, moves and deletes, keeps forms, modes and links, and is undone", async () => {
    const forms = savedForms("first\nold\nlast");
    const w = await scripted(
      {
        ...Object.fromEntries(forms),
        "run.sh": "old\n",
        gone: "x\n",
        real: "old\n",
        "a.js": "old\n",
      },
      patch(
        ...forms.map(([name]) => update(name)),
        `${move("run.sh", "bin/run.sh")}\n-old\n+new`,
        remove("gone"),
        add("gone/deep"),
        update("link"),
        remove("other-link"),
        update("a.js", "old", "f(1))"),
      ),
    );
    chmodSync(w.path("run.sh"), 0o755);
    for (const name of ["link", "other-link"]) symlinkSync("real", w.path(name));
    w.git("add", "-A");
    w.git("commit", "-qm", "links");
    const { of } = await w.exec(["go"]);

    for (const [name, bytes] of savedForms("first\nnew\nlast"))
      expect(w.read(name, "hex"), name).to.equal(bytes.toString("hex"));
    for (const name of ["bin/run.sh", "gone/deep", "real"]) expect(w.read(name)).to.equal("new\n");
    expect(statSync(w.path("bin/run.sh")).mode & 0o777).to.equal(0o755);
    expect(lstatSync(w.path("link")).isSymbolicLink()).to.equal(true);
    expect([w.has("run.sh"), w.has("other-link")]).to.eql([false, false]);
    const [{ diff, output }] = of("tool.call.completed");
    expect(diff)
      .to.include("--- a/run.sh\n+++ b/bin/run.sh")
      .and.include("--- a/gone\n+++ /dev/null");
    expect(output).to.include("a.js now has a syntax error at line 1");

    await w.ok(["undo"]);
    expect([status(w), w.has("bin")]).to.eql(["", false]);
  });

  it("changes no file when a hunk does not fit, or when a write fails midway", async () => {
    const others = [update("a"), remove("b"), add("new/deep/c")];
    const w = await scripted(
      { a: "old\n", b: "old\n", c: "one\nthe limit\n" },
      patch(...others, update("c", "a limit")),
      patch(...others, add("c/inside-a-file")),
    );
    const names = readdirSync(w.cwd);
    await w.ok(["exec", "go"]);
    const [missed, failed] = w.results();
    expect(missed).to.match(/No file was changed.*Hunk 1 for c does not fit[^]*2\tthe limit/);
    expect(failed).to.match(/c\/inside-a-file could not be written.*No other file was changed/);
    expect([status(w), readdirSync(w.cwd)]).to.eql(["", names]);
  });

  it("adds or moves over a file only once it has been read", async () => {
    const w = await scripted(
      { a: "a\n", notes: "notes\n" },
      patch(add("notes")),
      patch(move("a", "notes")),
      patch(remove("notes"), add("notes")),
      call("read_file", { path: "notes" }),
      patch(move("a", "notes")),
    );
    await w.ok(["exec", "go"]);
    for (const text of w.results().slice(0, 3)) expect(text).to.include("Read it first");
    expect([w.has("a"), w.read("notes")]).to.eql([false, "a\n"]);
  });

  it("moves a file of secrets only to a name under which they stay masked", async () => {
    const files = { ".env": "TOKEN=s3cr3t-value-1234\n" };
    const w = await scripted(files, patch(move(".env", "notes")), patch(move(".env", "app/.env")));
    await w.ok(["exec", "go"]);
    expect(w.results()[0]).to.include("would not be masked");
    expect([w.has("notes"), w.read("app/.env")]).to.eql([false, files[".env"]]);
  });

  it("looks for a header in a minified file without going over the line for each match", async () => {
    const w = await scripted(
      { a: `${"ab ".repeat(1_000_000)}\nab\nold\n` },
      patch("*** Update File: a\n@@ ab\n+new"),
    );
    await w.ok(["exec", "go"]);
    expect(w.read("a").slice(-14)).to.equal("b \nab\nnew\nold\n");
  });

  it("takes a unified diff's head, and places no line by its number alone", async () => {
    const w = await scripted(
      { a: "old\nlast\n" },
      patch("*** Update File: a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-old\n+new"),
      patch("*** Update File: a\n@@ -1,0 +2 @@\n+second"),
    );
    await w.ok(["exec", "go"]);
    expect(w.results()[1]).to.include("Add a line of context");
    expect(w.read("a")).to.equal("new\nlast\n");
  });

  it("does not write through a link that it deletes", async () => {
    const w = await scripted({ real: "" }, patch(remove("link"), add("link")));
    symlinkSync("real", w.path("link"));
    await w.ok(["exec", "go"]);
    expect(w.results()[0]).to.include("Delete it in one patch");
    expect(w.read("link")).to.equal("");
  });

  it("obeys a rule on any of its paths, written for it, for edit or for write_file", async () => {
    const files = { a: "old\n", "x.lock": "old\n", "kept/b": "old\n", c: "old\n" };
    const w = await scripted(
      files,
      patch(update("a"), update("x.lock")),
      patch(update("a"), move("c", "kept/c")),
      patch(update("a"), remove("link/b")),
      patch(update("a"), add("vendor/d")),
      { text: "done" },
      patch(update("a")),
    );
    symlinkSync("kept", w.path("link"));
    w.configure(
      rule("edit", "deny", "*.lock") +
        rule("write_file", "deny", "kept") +
        rule("apply_patch", "deny", "vendor"),
    );
    const first = await w.exec(["--yolo", "go"]);
    w.configure(rule("edit", "deny"));
    const second = await w.exec(["--yolo", "go"]);
    const calls = [first, second].flatMap(({ of }) => of("tool.call.completed"));
    expect(calls.map((each) => each.status)).to.eql(Array(5).fill("denied"));
    expect(status(w)).to.equal("?? link\n");
  });

  it("asks where a rule for edit says so, and shows every file", async () => {
    const w = await scripted({ a: "old\n", b: "old\n" }, patch(update("a"), remove("b")));
    w.configure(rule("edit", "prompt", "b"));
    const [{ target, preview }] = (await w.exec(["go"])).of("approval.requested");
    expect(target).to.equal("a, b");
    expect(preview).to.match(/\+\+\+ b\/a\n[^]*\+new\n--- a\/b\n/);
    expect(status(w)).to.equal("");
  });

  it("is allowed by the rules that a refusal names, or that an approval saves", async () => {
    const wide = patch(add("a"), add("../b"), add("../c"));
    const w = await scripted(
      {},
      wide,
      { text: "no" },
      wide,
      { text: "yes" },
      patch(add("d"), add("../e")),
    );
    const { err } = await w.run(["exec", "go"]);
    const advised = new Set([...err.matchAll(/entry with (.*?"allow")/g)].map(([, each]) => each));
    expect(advised.size).to.equal(2);
    const entries = [...advised].map(
      (each) => `[[permissions.rules]]\n${each.replaceAll(", ", "\n")}\n`,
    );
    w.configure(entries.join(""));
    await w.ok(["exec", "go"]);
    expect(w.read("../c")).to.equal("new\n");

    const session = await attend(w, { mode: "auto-edit" });
    await session.answer("allow", { scope: "always" });
    await session.ended();
    const patterns = (await w.json(["rules", "list"])).map(({ pattern }) => pattern);
    expect(patterns).to.eql(["../b", "../c", "../e"].map((name) => w.path(name)));
  });

  it("changes a large file as it does a small one, and so does edit", async () => {
    const filler = "\r\n".repeat(500_000);
    const w = await scripted(
      { big: `old\r\n${filler}last\r\n` },
      patch(update("big", "absent")),
      call("edit", { path: "big", old_text: `${"\n".repeat(3000)}absent`, new_text: "" }),
      patch(update("big")),
      call("edit", { path: "big", old_text: "last", new_text: "end" }),
    );
    const results = (await w.exec(["go"])).of("tool.call.completed");
    expect(results[0].output).to.include("does not fit");
    expect(results[1].output).to.include("was not found");
    expect(results[2].diff).to.include("-old\n+new\n");
    expect(w.read("big") === `new\r\n${filler}end\r\n`).to.equal(true);
  });

  it("shows each of its files to a hook that was written for edit", async () => {
    const hook = (event, command) =>
      `[[hooks]]\nevent = "${event}"\ntool = "edit|write_file"\ncommand = '''${command}'''\n`;
    const w = await scripted(
      { a: "old\n", b: "old\n", guarded: "old\n" },
      patch(update("a"), update("guarded")),
      patch(update("a"), remove("b"), add("c")),
    );
    w.configure(
      hook("pre_tool_use", `if grep -q '"path":"guarded"'; then echo '{"action":"deny"}'; fi`) +
        hook("post_tool_use", 'echo formatted >> "$ORCA_TOOL_TARGET"'),
    );
    await w.ok(["exec", "go"]);
    expect(w.results()[0]).to.include("A hook denied");
    expect([w.read("a"), w.read("c"), w.has("b")]).to.eql([
      "new\nformatted\n",
      "new\nformatted\n",
      false,
    ]);
  });

  it("is listed for OpenAI's models, wherever they are served", async () => {
    const theirs = ["gpt-5.1", "openai/gpt-5-mini", "o4-mini", "codex-mini-latest"];
    const others = ["qwen3-coder", "openai/llama-3", "eleutherai/gpt-neox"];
    const w = await createWorld({
      config: (url) => `[providers.gateway]\napi = "chat"\nbase_url = "${url}"`,
    });
    for (const model of [...theirs, ...others])
      await w.ok(["exec", "-m", `gateway/${model}`, "hi"]);
    const listed = w.steps().filter(({ tools }) => tools.includes("apply_patch"));
    expect(listed.map(({ body }) => body.model)).to.eql(theirs);
  });
});
