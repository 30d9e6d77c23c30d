import { expect } from "chai";
import { MAX_PROMPT_BYTES } from "#protocol";
import { processesWithHome } from "./support/processes.ts";
import { openScreen } from "./support/screen.ts";
import { bash, call, gate, inOrder, say, until } from "./support/script.ts";
import { createWorld, orcaBin, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const read = call("read_file", { path: "README.md" });
const write = call("write_file", { path: "a.txt", content: "a" });
/** Runs a shell line, in which "$0" is `orca`. */
const inShell = (w, line) => w.run(["-c", line, orcaBin], { command: "bash" });
const lastSaid = (w) => w.steps().at(-1).said.join("\n");

describe("orca exec", () => {
  describe("output", () => {
    it("puts the answer alone on stdout, and progress, usage and the way to resume on stderr", async () => {
      const w = await createWorld({
        script: inOrder({ ...read, text: "Looking." }, say("A sample.")),
      });
      const { code, out, err } = await w.run(["-p", "What is this?"]);
      expect([code, out]).to.deep.equal([0, "A sample.\n"]);
      expect(err).to.match(
        /^> read_file README\.md\n.*tokens in.*\nTo continue: orca exec resume \w+\n$/,
      );
    });

    it("numbers JSON events from session.started to session.completed", async () => {
      const w = await createWorld({ script: inOrder(read, say(["A ", "sample."])) });
      const { events, of, end } = await w.exec(["go"]);
      expect(events.map(({ seq }) => seq)).to.deep.equal(events.map((_, index) => index));
      for (const event of events) {
        expect(event).to.have.all.keys(
          "version",
          "run_id",
          "seq",
          "timestamp_ms",
          "type",
          "payload",
        );
        expect(event).to.include({ version: "1", run_id: events[0].run_id });
      }
      expect([events[0].type, events.at(-1).type]).to.deep.equal([
        "session.started",
        "session.completed",
      ]);
      expect(events[0].payload).to.include({
        cwd: w.cwd,
        approval_mode: "auto-edit",
        provider: "deepseek",
      });
      expect(of("turn.started").map(({ turn, prompt }) => [turn, prompt])).to.deep.equal([
        [1, "go"],
        [2, undefined],
      ]);
      expect(of("tool.call.completed")[0]).to.include({
        name: "read_file",
        status: "completed",
        exit_code: null,
      });
      expect(
        of("assistant.message.delta")
          .map(({ text }) => text)
          .join(""),
      ).to.equal("A sample.");
      expect(end).to.include({
        status: "success",
        session_id: events[0].payload.session_id,
        resumable: true,
      });
      expect(of("usage.updated").at(-1)).to.include(end.terminal.completed.usage);
      expect(end.terminal.completed.usage.total_tokens).to.be.above(
        of("usage.updated")[0].total_tokens,
      );
    });

    it("frames a run that fails before it has a session in the same way", async () => {
      const w = await createWorld({ config: "mode = = 3" });
      const { code, events, end } = await w.exec(["go"]);
      expect(events.map(({ type }) => type)).to.deep.equal([
        "session.started",
        "error",
        "session.completed",
      ]);
      expect([code, end.resumable, end.terminal.failed.class]).to.deep.equal([1, false, "config"]);
    });

    it("keeps the model's terminal escapes out of its progress lines", async () => {
      const w = await createWorld({
        script: inOrder(call("read_file", { path: "\x1b]0;title\x07x" })),
      });
      expect((await w.run(["exec", "go"])).err)
        .to.contain("read_file")
        .and.not.contain("\x1b");
    });

    it("cancels the run when its reader leaves", async () => {
      const w = await createWorld({ script: () => read });
      const { out, err } = await inShell(w, '"$0" exec --json go | head -1');
      expect([JSON.parse(out).type, err]).to.deep.equal(["session.started", ""]);
      expect((await w.json(["sessions", "list"]))[0].status).to.equal("idle");
    });
  });

  describe("exit codes", () => {
    const blocker = call("report_blocker", { kind: "missing_information", summary: "No spec." });
    const endings = {
      failed: { code: 1, flags: [], reply: { status: 401 }, said: /key/ },
      verification_failed: {
        code: 2,
        flags: ["--verifier", "false"],
        reply: say("x"),
        said: /Verification failed/,
      },
      approval_required: {
        code: 3,
        flags: ["--mode", "suggest"],
        reply: write,
        said: /orca: .*--/,
      },
      budget_exhausted: {
        code: 4,
        flags: ["--max-turns", "1"],
        reply: read,
        said: /budget|limit/i,
      },
      blocked: { code: 5, flags: [], reply: blocker, said: /Blocked: No spec\./ },
    };
    for (const [status, { code, flags, reply, said }] of Object.entries(endings)) {
      it(`is ${code} for ${status}, with the cause on stderr`, async () => {
        const w = await createWorld({ script: () => reply });
        const text = await w.run(["exec", ...flags, "go"]);
        expect(text.err).to.match(said);
        const json = await w.exec([...flags, "go"]);
        const waited = await w.run(["wait", json.end.session_id]);
        expect([text.code, json.code, waited.code, json.end.status]).to.deep.equal([
          code,
          code,
          code,
          status,
        ]);
      });
    }

    for (const [signal, code] of Object.entries({ SIGINT: 130, SIGTERM: 143, SIGHUP: 129 })) {
      it(`is ${code} for ${signal}, which ends the command and leaves a session that resumes`, async () => {
        const w = await createWorld({ script: inOrder(bash("touch begun; sleep 301")) });
        const run = w.run(["exec", "--yolo", "--json", "go"]);
        await until(() => w.has("begun"), "the command");
        run.child.kill(signal);
        const ended = await run;
        const { payload } = JSON.parse(ended.out.trimEnd().split("\n").at(-1));
        expect([ended.code, payload.status]).to.deep.equal([code, "cancelled"]);
        expect(processesWithHome(w.home).map(({ command }) => command)).to.not.include("sleep 301");
        await w.ok(["exec", "resume", "--last", "go on"]);
      });
    }
  });

  describe("the prompt", () => {
    it("is stdin when there is no other, or a dash", async () => {
      const w = await createWorld();
      await w.ok(["exec"], { stdin: "FROM STDIN" });
      expect(lastSaid(w)).to.contain("FROM STDIN").and.not.contain("<stdin>");
      await w.ok(["exec", "-"], { stdin: Buffer.from("\ufeffÜber", "utf16le") });
      expect(lastSaid(w)).to.contain("Über").and.not.contain("\ufeff");
    });

    it("has a slow pipe appended, after a word about the wait", async () => {
      const w = await createWorld();
      const run = inShell(
        w,
        '(until [ -e go ]; do sleep 0.05; done; echo LOG) | "$0" exec explain',
      );
      await until(() => run.seen.err.includes("Waiting for the end of stdin"), "the notice");
      w.write("go", "");
      await run;
      expect(lastSaid(w)).to.contain("explain\n\n<stdin>\nLOG\n</stdin>");
    });

    it("leaves stdin for the next reader with --no-stdin", async () => {
      const w = await createWorld();
      const { out } = await inShell(w, 'echo NEXT | ("$0" exec --no-stdin go; cat)');
      expect(out).to.equal("done\nNEXT\n");
    });

    it("does not wait for a silent socket, and takes its late words into the run", async () => {
      const held = gate();
      const w = await createWorld({ script: inOrder(() => held.then(() => say("Early."))) });
      const run = w.run(["exec", "go"], { stdin: true });
      await until(() => w.steps().length, "the request");
      run.child.stdin.write("LATE WORDS");
      await until(
        async () => (await w.ok(["sessions", "show"])).includes("LATE WORDS"),
        "the steer",
      );
      held.open();
      expect((await run).code).to.equal(0);
      expect(lastSaid(w)).to.contain("<stdin>\nLATE WORDS\n</stdin>");
    });

    it("stays text when it looks like syntax", async () => {
      const w = await createWorld();
      for (const words of [
        ["- first\n- second"],
        ["0x10", "1e3", "-5"],
        ["help"],
        ["--", "--yolo", "resume"],
      ]) {
        await w.ok(["exec", ...words]);
        expect(lastSaid(w)).to.contain(words.filter((word) => word !== "--").join(" "));
      }
    });

    it("is refused when it is empty or past the limit, and no session is made", async () => {
      const w = await createWorld();
      expect((await w.run(["exec", " "])).err).to.contain("The prompt is empty");
      const huge = await w.run(["exec"], { stdin: "x".repeat(MAX_PROMPT_BYTES + 1) });
      expect([huge.code, huge.err]).to.match(/^1,orca: A prompt may be at most 4 MiB/);
      expect(await w.json(["sessions", "list"])).to.deep.equal([]);
    });
  });

  describe("on a terminal", () => {
    it("streams all of the model's text, and asks about each call", async () => {
      const script = inOrder({ ...write, text: "First try." }, write, say("Written."));
      const w = await createWorld({ script });
      const screen = openScreen(w, ["exec", "--mode", "suggest", "go"]);
      await screen.shows("First try.", "+a", "Allow?");
      screen.type("ask me nicely\r");
      await screen.shows(/Allow\?.*Allow\?/s);
      expect([w.results()[0], w.has("a.txt")]).to.match(/ask me nicely.*,false$/s);
      screen.type("y\r");
      expect([await screen.exited, w.read("a.txt")]).to.deep.equal([0, "a"]);
      expect(screen.text().match(/Written\./g)).to.have.length(1);
    });
  });

  describe("earlier sessions", () => {
    it("resumes by prefix, and --continue picks this folder's latest", async () => {
      const w = await createWorld({ files: { "sub/f": "" } });
      const id = (await w.exec(["HERE"])).end.session_id;
      await w.ok(["-C", "sub", "exec", "THERE"]);
      await w.ok(["exec", "--continue", "SECOND"]);
      await w.ok(["exec", "resume", id.slice(0, -1), "THIRD"]);
      expect(lastSaid(w))
        .to.match(/HERE.*SECOND.*THIRD/s)
        .and.not.contain("THERE");
    });

    it("forks at a message and leaves the original, which --resume-at cuts back", async () => {
      const w = await createWorld();
      const first = await w.exec(["ONE"]);
      const id = first.end.session_id;
      const at = ["--resume-at", first.of("model.response.completed")[0].message_id];
      const numbers = () => lastSaid(w).match(/ONE|TWO|FORK|THREE|CUT/g);
      await w.ok(["exec", "--resume", id, "TWO"]);
      await w.ok(["exec", "--fork", id, ...at, "FORK"]);
      expect(numbers()).to.deep.equal(["ONE", "FORK"]);
      await w.ok(["exec", "--resume", id, "THREE"]);
      expect(numbers()).to.deep.equal(["ONE", "TWO", "THREE"]);
      await w.ok(["exec", "--resume", id, ...at, "CUT"]);
      expect(numbers()).to.deep.equal(["ONE", "CUT"]);
      expect((await w.run(["exec", "--resume", id, "--resume-at", "m999", "x"])).err).to.contain(
        'no message "m999"',
      );
    });

    for (const { command, resumable } of [
      { command: ["stop"], resumable: true },
      { command: ["sessions", "delete"], resumable: false },
    ]) {
      it(`ends with resumable ${resumable} after \`orca ${command.join(" ")}\` in mid-run`, async () => {
        const w = await createWorld({ script: inOrder(bash("touch started; sleep 321")) });
        const run = w.exec(["--yolo", "go"]);
        await until(() => w.has("started"), "the command");
        const [{ id }] = await w.json(["sessions", "list"]);
        await w.ok([...command, id]);
        expect((await run).end).to.include({ status: "cancelled", resumable });
      });
    }

    it("keeps nothing of a --no-history run", async () => {
      const w = await createWorld();
      const { end } = await w.exec(["--no-history", "go"]);
      expect([end.resumable, await w.json(["sessions", "list"])]).to.deep.equal([false, []]);
    });

    it("keeps nothing of a --no-history run that a reboot cut off", async () => {
      const w = await createWorld({ script: () => gate() });
      const run = w.run(["exec", "--no-history", "go"]);
      await until(() => w.steps().length > 0, "the request");
      w.reboot();
      await run;
      await until(async () => (await w.json(["sessions", "list"])).length === 0, "the deletion");
    });
  });
});
