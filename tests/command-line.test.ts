import { expect } from "chai";
import { marked } from "marked";
import { call, gate, inOrder, say, until } from "./support/script.ts";
import { openScreen } from "./support/screen.ts";
import { createWorld, orcaBin, needsOwnDaemon, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const write = call("write_file", { path: "a.txt", content: "a" });
const detach = async (w, ...args) => (await w.ok(["exec", "--detach", ...args])).trim();
const firstInInbox = (w) => until(async () => (await w.json(["inbox"]))[0], "the inbox");

describe("the command line", () => {
  it("answers a wrong flag, folder or id with one line that names it, and calls no model", async () => {
    const w = await createWorld();
    for (const [line, cause] of Object.entries({
      "exec --yolo2 go": "Unknown argument: yolo2",
      "exec --max-turns -1 go": "--max-turns takes a whole number",
      "exec --max-cost-usd lots go": '"lots"',
      "exec --mode turbo go": '--mode is one of plan, suggest, auto-edit, full-auto, not "turbo".',
      "exec --yolo --plan go": "two modes",
      "exec go --verifier": "--verifier needs a value",
      "exec -C nowhere go": "nowhere does not exist",
      "exec -C README.md go": "README.md is not a folder",
      "exec --continue go": "There is no session in",
      "exec --resume a --fork b go": "only one of",
      "exec --resume-at m2 go": "--resume-at needs",
      "exec resume": "Name the session",
      "exec resume zzz go": 'No session has the id "zzz"',
      "sessions show ../zzz": 'No session has the id "../zzz"',
      "sessions lst": "Name one of: list, show",
      "sessions rename": "Usage: orca sessions rename <id> <title..>",
      "diff a b": "Usage: orca diff [id]",
      "sessions delete zzz --here": "Unknown argument: here",
      "exec --max-turn 3 go": "Did you mean --max-turns?",
      "mcp add files npx -y server": "go after `--`",
      "completion tcsh": 'The shell is one of bash, zsh, fish, not "tcsh".',
      "automation add go": "--cron is required",
      resume: "Did you mean `orca --resume`?",
      "list the files": "needs a terminal",
      "daemon stpo": "stpo",
      "daemon status --listen 1": "listen",
      "search --limit 0 go": "--limit takes a number from 1 to 100",
      "config set pass_env NAME": 'as in \'["a", "b"]\'',
      "approve zzz": 'Nothing with the id "zzz"',
      "fix it": "needs a terminal",
      "read README.md": "needs a terminal",
      "model the domain with types": "needs a terminal",
      "-- sesions list": "needs a terminal",
      "sesions list --json": "Did you mean `orca sessions`?",
      "deamon status": "Did you mean `orca daemon`?",
      "exce go": "Did you mean `orca exec`?",
      "exec --plan=yes go": "--plan takes no value",
      "undo --dry-run=1": "--dry-run takes no value",
      "exec --no-verifier go": "Unknown argument: no-verifier",
      "sessions rename zzz ": "The title is empty",
    })) {
      const { code, out, err } = await w.run(line.split(" "));
      expect([code, out], line).to.deep.equal([1, ""]);
      expect(err, line)
        .to.match(/^orca: .+\n$/)
        .and.contain(cause);
    }
    expect(w.model.requests).to.deep.equal([]);
  });

  it("gives help and its version without a daemon", async () => {
    needsOwnDaemon();
    const w = await createWorld();
    expect(await w.ok(["--help"]))
      .to.contain("orca exec")
      .and.contain("orca daemon");
    expect(await w.ok(["exec", "--help"]))
      .to.match(/--verifier.*Shared flags:.*plan\|suggest\|auto-edit\|full-auto/s)
      .and.not.contain("[boolean]");
    expect(await w.ok(["help", "exec"])).to.contain("--verifier");
    for (const word of ["--version", "version"])
      expect(await w.ok([word])).to.match(/^\d+\.\d+\.\d+\n$/);
    expect(await w.ok(["--get-yargs-completions", "orca", "sess"])).to.contain("sessions");
    expect((await w.run(["daemon", "status"])).code).to.equal(1);
  });

  it("lists when a command with subcommands is given none", async () => {
    const w = await createWorld();
    await w.ok(["exec", "go"]);
    for (const name of "sessions task worktree terminal mcp rules workflow memory automation".split(
      " ",
    ))
      expect(await w.json([name]), name).to.deep.equal(await w.json([name, "list"]));
    expect(await w.json(["sessions", "--archived"])).to.deep.equal([]);
  });

  it("says so in one line when the current folder has been deleted", async () => {
    const w = await createWorld();
    const lines = 'mkdir gone; cd gone; rmdir ../gone; "$0" sessions list';
    const { code, err } = await w.run(["-c", lines, orcaBin], { command: "sh" });
    expect([code, err]).to.match(/^1,orca: The current folder no longer exists[^\n]*\n$/);
  });

  it("says how to give a key when there is none", async () => {
    const w = await createWorld();
    const { code, err } = await w.run(["exec", "go"], { env: { DEEPSEEK_API_KEY: undefined } });
    expect([code, err]).to.match(/^1,.*DEEPSEEK_API_KEY/);
  });
});

describe("orca sessions", () => {
  it("lists, renames, archives and deletes", async () => {
    const w = await createWorld();
    for (const prompt of ["older", "newer"]) await w.ok(["exec", prompt]);
    const titles = async (...flags) =>
      (await w.json(["sessions", "list", ...flags])).map(({ title }) => title);
    const [newer, older] = await w.json(["sessions", "list"]);
    expect(newer).to.include({ title: "newer", cwd: w.cwd, status: "idle" });
    await w.ok(["sessions", "rename", older.id, "a", "new name"]);
    await w.ok(["sessions", "archive", newer.id]);
    expect([await titles(), await titles("--archived")]).to.deep.equal([["a new name"], ["newer"]]);
    await w.ok(["sessions", "delete", older.id]);
    await w.ok(["sessions", "unarchive", newer.id]);
    expect(await titles()).to.deep.equal(["newer"]);
  });

  it("lists the latest 20 on a terminal, and all of them to a pipe", async () => {
    const w = await createWorld();
    const client = await w.client();
    for (let n = 1; n <= 21; n++) await client.open({ title: `task ${n}` });
    const screen = openScreen(w, ["sessions"], { columns: 160 });
    await screen.exited;
    expect(screen.text().match(/task \d+/g)).to.have.length(20);
    expect(screen.text()).to.contain("--limit shows more");
    expect((await w.ok(["sessions"])).match(/task \d+/g)).to.have.length(21);
  });

  it("shows and exports a conversation, with its code fences whole", async () => {
    const read = call("read_file", { path: "README.md" });
    const w = await createWorld({
      files: { "README.md": "```js\n" },
      script: inOrder(read, say("Seen.")),
    });
    await w.ok(["exec", "look"]);
    expect(await w.ok(["sessions", "show"])).to.match(
      /\[m\d+] user\nlook\n.*> read_file README\.md\n.*Seen\./s,
    );
    expect(await w.ok(["sessions", "export"])).to.match(
      /^# look\n.*\n````\n.*```js\n````\n.*Seen\./s,
    );
    expect((await w.json(["sessions", "export"])).events[0].type).to.equal("session.created");
  });

  it("exports nothing that a viewer would load or a terminal obey, whoever wrote it", async () => {
    const live = "<img src=x> ![a](https://img.example/a) \u001b[2J\u009b2J `\u0007`` end";
    const w = await createWorld({
      files: { "page.md": `${live}\n`, "<img src=y>/file": "" },
      script: inOrder(
        { text: "```sh\nnever closed", calls: [{ name: "<img src=z>" }] },
        call("read_file", { path: "../page.md" }),
        say(live),
      ),
    });
    const id = (await w.exec([live], { cwd: w.path("<img src=y>") })).end.session_id;
    const markdown = await w.ok(["sessions", "export", id]);
    expect(marked.parse(markdown)).to.include("<h2>Orca</h2>").and.not.include("<img");
    const json = await w.ok(["sessions", "export", id, "--json"]);
    expect(markdown + json).not.to.match(/[^\P{Cc}\n\t]/u);
    expect(JSON.parse(json).events.map(({ payload }) => payload.assistantContent)).to.include(live);
  });
});

describe("orca diff", () => {
  it("has colour only on a terminal that wants it, and none from the file", async () => {
    const content = "\u001b[35mnew\n";
    const w = await createWorld({
      script: inOrder(call("write_file", { path: "a.txt", content })),
    });
    await w.ok(["exec", "go"]);
    const colorOfAddition = async (env) => {
      const screen = openScreen(w, ["diff"], { env });
      await screen.exited;
      expect(screen.output).to.not.contain("[35m");
      return screen.cellAt("+new").getFgColor();
    };
    const [green, none] = [2, -1];
    expect([await colorOfAddition({}), await colorOfAddition({ NO_COLOR: "1" })]).to.deep.equal([
      green,
      none,
    ]);
    expect(await w.ok(["diff"])).to.contain(`\n+${content}`);
  });
});

describe("driving a session from a script", () => {
  it("queues and steers with send, and wait prints the last answer", async () => {
    const held = gate();
    const w = await createWorld({
      script: inOrder(() => held.then(() => say("1")), say("2"), say("3")),
    });
    const id = await detach(w, "go");
    await until(() => w.steps().length, "the request");
    await w.ok(["send", id, "QUEUED"]);
    await w.ok(["send", id, "--steer", "-"], { stdin: "STEERED" });
    expect((await w.json(["status"])).sessions[0]).to.include({ id, status: "running" });
    const waited = w.ok(["wait", id]);
    held.open();
    expect(await waited).to.equal("3\n");
    expect(w.steps().map(({ text }) => text.match(/QUEUED|STEERED/g))).to.deep.equal([
      null,
      ["STEERED"],
      ["STEERED", "QUEUED"],
    ]);
  });

  it("runs a turn with attach --exec, on the session's own key", async () => {
    const w = await createWorld({ script: inOrder(say("1"), say("2")) });
    const id = (await w.exec(["go"])).end.session_id;
    const env = { DEEPSEEK_API_KEY: "sk-another-terminal" };
    expect(await w.ok(["attach", id, "--exec", "more"], { env })).to.equal("2\n");
    expect(w.steps()[1].headers.authorization).to.equal(w.steps()[0].headers.authorization);
  });

  it("stops the turn and empties the queue", async () => {
    const w = await createWorld({ script: () => gate() });
    const id = await detach(w, "go");
    await w.ok(["send", id, "QUEUED"]);
    await w.ok(["stop", id]);
    expect((await w.run(["wait", id])).code).to.equal(130);
    expect(await w.ok(["sessions", "show", id])).to.not.contain("QUEUED");
  });

  it("waits through approvals, which deny and approve settle once each", async () => {
    const w = await createWorld({ script: inOrder(write, write, say("Written.")) });
    const id = await detach(w, "--mode", "suggest", "go");
    const waiting = w.run(["wait", id]);
    const first = await firstInInbox(w);
    expect(first).to.include({ sessionId: id, kind: "approval" });
    const shown = await w.run(["inbox", first.id]);
    expect(shown.out).to.contain("+a");
    expect(shown.err).to.contain(`orca approve ${first.id}, or orca deny`);
    await until(() => waiting.seen.err.includes(`orca approve ${first.id}`), "the hint");
    await w.ok(["deny", first.id, "--note", "NOT YET"]);
    expect((await w.run(["approve", first.id])).code).to.equal(1);
    const second = await firstInInbox(w);
    expect([w.results()[0], w.has("a.txt")]).to.match(/NOT YET.*,false$/s);
    await w.ok(["approve", second.id]);
    expect([(await waiting).out, w.read("a.txt")]).to.deep.equal(["Written.\n", "a"]);
  });

  it("answers a question with an option's number", async () => {
    const options = ["tea", "coffee"].map((label) => ({ label, description: label }));
    const questions = [{ header: "Drink", question: "Which?", options }];
    const w = await createWorld({ script: inOrder(call("ask_user_question", { questions })) });
    const id = await detach(w, "go");
    const item = await firstInInbox(w);
    expect((await w.run(["approve", item.id])).err).to.contain("takes `orca answer`");
    await w.ok(["answer", item.id, "2"]);
    await w.ok(["wait", id]);
    expect(w.results()[0]).to.contain("coffee");
  });
});
