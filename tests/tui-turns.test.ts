import { expect } from "chai";
import { openScreen, openTui, startTui } from "./support/screen.ts";
import { call, gate, inOrder, pausedReply, say, until } from "./support/script.ts";
import { KEY, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const write = (path, content = "NEW-LINE\n") => call("write_file", { path, content });
const after = (held, reply) => () => held.then(() => reply);
const option = (label, more) => ({ label, description: `About ${label}`, ...more });
const suggest = ["--mode", "suggest"];

describe("the terminal UI during a turn", () => {
  it("interrupts on Esc", async () => {
    const { w, tui } = await startTui({ script: () => gate() });
    tui.send("hang");
    await tui.shows("esc to interrupt");
    tui.press("escape");
    await tui.shows("Interrupted");
    expect((await w.json(["sessions", "list"]))[0].status).to.equal("idle");
  });

  it("keeps the text of a reply that Esc cut off, and marks it", async () => {
    const { tui } = await startTui({ script: () => pausedReply("First, a queue.", gate(), "") });
    tui.send("design it");
    await tui.shows("First, a queue.");
    tui.press("escape");
    await tui.shows(/First, a queue\.[^]*The reply was cut off here/);
  });

  it("queues on Enter, and takes the queued prompt back to edit on Alt+Up", async () => {
    const held = gate();
    const { w, tui } = await startTui({ script: inOrder(after(held, say("one")), say("two")) });
    tui.send("first");
    await tui.shows("esc to interrupt");
    tui.send("second");
    await tui.shows(/queued +second/);
    tui.press("alt+up");
    await tui.shows("› second");
    await tui.hides(/queued/);
    tui.send(" try");
    await tui.shows(/queued +second try/);
    held.open();
    await tui.shows(/● one[^]*› second try[^]*● two/);
    expect(w.steps().map(({ said }) => said.at(-1))).to.deep.equal(["first", "second try"]);
  });

  it("steers the running turn on Ctrl+Enter and with /steer", async () => {
    const held = gate();
    const read = call("read_file", { path: "README.md" });
    const { w, tui } = await startTui({ script: inOrder(after(held, read)) });
    tui.send("go");
    await until(() => w.steps().length, "the request");
    tui.type("use tabs");
    tui.press("ctrl+enter");
    await tui.shows("↳ use tabs");
    tui.send("/steer and be brief");
    await tui.shows("↳ and be brief");
    held.open();
    await tui.shows("● done");
    expect(w.steps()[1].said.slice(-2)).to.deep.equal(["use tabs", "and be brief"]);
  });

  it("leaves a turn running in the dock on Ctrl+B, and goes on in a fork", async () => {
    const held = gate();
    const { w, tui } = await startTui({
      script: inOrder(after(held, say("slow answer")), say("quick answer")),
    });
    tui.send("long job");
    await until(() => w.steps().length, "the request");
    tui.press("ctrl+b");
    await tui.shows(/long job +running/, "Forked from");
    tui.send("meanwhile");
    await tui.shows("quick answer");
    expect(w.steps()[1].said.join()).to.include("Do not work on it here");
    held.open();
    await tui.shows(/long job +done/);
    tui.send("/fg");
    await tui.shows("slow answer");
    expect(tui.text()).not.to.include("quick answer");
  });

  it("says why a turn failed, and stays usable", async () => {
    const { tui } = await startTui({ script: () => ({ status: 402, message: "No balance" }) });
    tui.send("go");
    await tui.shows(/✗ .*balance/i, "Describe a task");
  });
});

describe("approvals in the terminal UI", () => {
  it("shows the diff above numbered choices, and 1 allows once", async () => {
    const { w, tui } = await startTui({
      args: suggest,
      script: inOrder(write("a.txt"), write("b.txt")),
    });
    tui.send("write");
    await tui.shows(/\+ NEW-LINE[^]*1\. Allow once/);
    expect(w.has("a.txt")).to.equal(false);
    await tui.answer("a.txt", "1");
    await tui.answer(/approval[^]*b\.txt/, "escape");
    await tui.shows("denied", "● done");
    expect([w.has("a.txt"), w.has("b.txt")]).to.deep.equal([true, false]);
  });

  it("passes the user's words on with a denial", async () => {
    const { w, tui } = await startTui({ args: suggest, script: inOrder(write("a.txt")) });
    tui.send("write");
    await tui.answer("Allow once", "5");
    await tui.shows("What should it do instead?");
    tui.send("use b.txt");
    await tui.shows("● done");
    expect(w.results()[0]).to.include("use b.txt");
  });

  it("leaves keys to the composer while the user types, and keeps the draft", async () => {
    const held = gate();
    const { w, tui } = await startTui({
      args: suggest,
      script: inOrder(after(held, write("a.txt"))),
    });
    tui.send("write");
    await tui.shows("esc to interrupt");
    // Load can stretch any gap between keys into a pause, so only the pause's least length is checked.
    const sentAt = [performance.now()];
    tui.type("x");
    await tui.shows("› x");
    held.open();
    await tui.shows("Allow once");
    await until(() => {
      if (tui.takesAnswer() || sentAt.length === 60) return true;
      sentAt.push(performance.now());
      tui.type("x");
      return false;
    }, "the end of the typing");
    await tui.until(tui.takesAnswer, "the approval to take keys");
    const armedBy = performance.now();
    tui.press("escape");
    await tui.shows("denied", "› x");
    const { length: kept } = tui.text().match(/› (x+)/)[1];
    expect(armedBy - sentAt[kept - 1]).to.be.at.least(490);
    expect(w.has("a.txt")).to.equal(false);
  });

  it("keeps the reason and the outcome of a long command in sight", async () => {
    const command = `${"echo step\n".repeat(60)}git push origin main`;
    const { tui } = await startTui({ script: inOrder(call("bash", { command })) });
    tui.send("go");
    await tui.answer(/pushes to a remote[^]*pgdn for more/, "escape");
    await tui.shows(/more lines.* · denied/);
  });

  it("shows the control characters of what it asks about", async () => {
    const { tui } = await startTui({
      args: suggest,
      script: inOrder(write("a.sh", "evil\u001b[2Kfine\n")),
    });
    tui.send("write");
    await tui.shows("evil\\u{1b}[2Kfine");
  });

  it("asks in every attached terminal, and the first answer closes the others", async () => {
    const { w, tui } = await startTui({ args: suggest, script: inOrder(write("a.txt")) });
    tui.send("write");
    await tui.shows("Allow once");
    const other = openScreen(w, ["attach", (await w.json(["sessions", "list"]))[0].id]);
    await other.answer("Allow once", "1");
    await tui.shows("● done");
    expect(tui.text()).not.to.include("Allow once");
  });

  it("rings when it needs the user, unless the terminal has the focus", async () => {
    const { tui } = await startTui({
      args: suggest,
      script: inOrder(write("a.txt"), write("b.txt")),
    });
    tui.press("focus");
    tui.send("write");
    await tui.answer("a.txt", "blur");
    expect(tui.bells).to.equal(0);
    tui.press("1");
    await tui.until(() => tui.bells === 1, "the bell");
  });

  it("asks several questions, with previews, multi-select and the user's own words", async () => {
    const questions = [
      {
        header: "Store",
        question: "Which store?",
        options: [option("SQLite"), option("Redis", { preview: "SET a 1" })],
      },
      {
        header: "Extras",
        question: "What else?",
        multiSelect: true,
        options: ["Docs", "CI", "Tests"].map((each) => option(each)),
      },
      { header: "Name", question: "Called what?", options: [option("a"), option("b")] },
    ];
    const { w, tui } = await startTui({
      script: inOrder(call("ask_user_question", { questions })),
    });
    tui.send("ask");
    await tui.answer("Which store?", "down");
    await tui.answer("SET a 1", "enter");
    await tui.answer("What else?", "1", "3", "enter");
    await tui.answer("Called what?", "3");
    tui.send("willy");
    await tui.shows("● done");
    expect(w.results()[0]).to.match(/> Redis[^]*> Docs, Tests[^]*> willy/);
  });

  it("keeps a long question's choices in sight in a small window", async () => {
    const question = `${"There is much to weigh here. ".repeat(30)}So which one?`;
    const questions = [{ header: "Store", question, options: [option("SQLite"), option("Redis")] }];
    const script = inOrder(call("ask_user_question", { questions }));
    const { tui } = await startTui({ columns: 50, rows: 20, script });
    tui.send("ask");
    await tui.answer("2. Redis", ...Array(5).fill("pagedown"));
    await tui.shows("one?", "3. Something else");
  });
});

describe("modes in the terminal UI", () => {
  it("cycles on Shift+Tab, and enters Full Access only once it is confirmed", async () => {
    const { w, tui } = await startTui({ args: suggest });
    tui.press("shift+tab");
    await tui.shows("auto-edit ·");
    tui.press("shift+tab");
    await tui.answer("Turn on Full Access?", "enter");
    await tui.shows("plan ·");
    tui.send("/mode full-auto");
    await tui.answer("Turn on Full Access?", "1");
    await tui.shows("full-auto ·");
    expect(w.read(`${w.orcaHome}/config.toml`)).not.to.include("full-auto");
  });

  it("plans without changing anything, and carries the plan out once it is approved", async () => {
    const { w, tui } = await startTui({
      script: inOrder(write("a.txt"), say("1. Write a.txt"), write("a.txt")),
    });
    tui.send("/plan add a file");
    await tui.shows("1. Write a.txt", "Approve this plan?");
    expect(w.has("a.txt")).to.equal(false);
    await tui.answer("Approve this plan?", "1");
    await tui.shows("● done", "auto-edit ·");
    expect(w.has("a.txt")).to.equal(true);
  });

  it("asks about a plan in every terminal, until one of them answers", async () => {
    const { w, tui } = await startTui({ script: inOrder(say("1. Write a.txt")) });
    tui.send("/plan add a file");
    await tui.shows("Approve this plan?");
    const late = openScreen(w, ["--continue"]);
    await late.answer("Approve this plan?", "3");
    await tui.hides("Approve this plan?");
    await tui.shows("plan ·");
    expect(w.steps()).to.have.length(1);
  });
});

describe("side conversations and recaps", () => {
  const sideRequests = (w, role) =>
    w.model.requests.filter(({ text, tools }) => tools.length === 0 && text.includes(role));
  const readThenSay = () =>
    inOrder(call("read_file", { path: "README.md" }), say("It is a sample."));

  it("answers /side during a turn, and the turn never hears of it", async () => {
    const held = gate();
    const { w, tui } = await startTui({
      script: inOrder(after(held, call("read_file", { path: "README.md" }))),
      side: ({ text }) => say(text.includes("and then") ? "second aside" : "first aside"),
    });
    tui.send("port the parser");
    await until(() => w.steps().length, "the request");
    tui.send("/side why so slow");
    await tui.shows("Side conversation", "● first aside");
    tui.send("and then");
    await tui.answer("● second aside", "escape");
    held.open();
    await tui.shows("● done");
    expect(sideRequests(w, "and then")[0].text).to.match(
      /port the parser.*why so slow.*first aside/,
    );
    expect(w.steps()[1].text).not.to.match(/why so slow|aside/);
  });

  it("shows a side answer as it comes, without the start of a secret", async () => {
    const held = gate();
    const reply = pausedReply(`The key is ${KEY.slice(0, 20)}`, held, `${KEY.slice(20)}, I think.`);
    const { tui } = await startTui({ side: () => reply });
    tui.send("/side which key");
    await tui.shows("● The key is");
    held.open();
    await tui.shows(/● The key is \S+masked\S+ I think\./);
    expect(tui.output).not.to.include(KEY.slice(0, 12));
  });

  it("answers a side question that was asked before the last answer was whole", async () => {
    const held = gate();
    const { w, tui } = await startTui({
      side: inOrder(pausedReply("First half,", held, " second half."), say("Next answer.")),
    });
    tui.send("/side one");
    await tui.shows("● First half,");
    tui.send("two");
    await tui.shows("› two", "⋯ thinking");
    held.open();
    await tui.shows("● Next answer.");
    expect(w.model.requests.at(-1).text).to.include("First half, second half.");
  });

  it("gives a side question back when the model refuses it", async () => {
    const { tui } = await startTui({ side: () => ({ status: 402, message: "No balance" }) });
    tui.send("/side what is this");
    await tui.shows(/balance/i, "› what is this", "adds nothing");
  });

  it("writes a recap on /recap, which the model never sees", async () => {
    const { w, tui } = await startTui({
      script: readThenSay(),
      side: () => say("You read the README."),
    });
    tui.send("/recap");
    await tui.shows("There is nothing to recap yet.");
    tui.press("ctrl+u");
    tui.send("read it");
    await tui.shows("It is a sample.");
    tui.send("/recap");
    await tui.shows(/Recap\n +You read the README/);
    tui.send("thanks");
    await tui.shows("● done");
    expect(w.steps().at(-1).text).not.to.include("You read the README");
  });

  it("writes one recap by itself when the user returns after a quiet spell", async () => {
    const { w, tui } = await startTui({
      script: readThenSay(),
      side: () => say("You read the README."),
    });
    tui.send("read it");
    await tui.shows("It is a sample.", "Describe a task");
    const client = await w.client();
    const [{ id: sessionId }] = await w.json(["sessions", "list"]);
    const writeIfDue = () => client.request("recap/write", { sessionId, ifDue: true });
    expect(await writeIfDue()).to.deep.equal({});

    w.configure("recap_after_minutes = 0.00001");
    tui.press("blur", "focus");
    await tui.shows("Recap");
    await (await openTui(w, ["attach", sessionId])).shows("Recap");
    expect(await writeIfDue()).to.deep.equal({});
    expect(sideRequests(w, "Write a recap")).to.have.length(1);
  });
});
