import { expect } from "chai";
import { openTui, startTui } from "./support/screen.ts";
import { call, gate, inOrder, say, until } from "./support/script.ts";
import { shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const delegate = (...names) => ({
  calls: names.map((name) => ({
    name: "subagent",
    args: { description: name, prompt: `child ${name}` },
  })),
});
const isChild = ({ said }) => said.some((text) => text.startsWith("child "));
const family = (parent, child) => (request) =>
  isChild(request) ? child(request) : parent(request);
const readFirst = (then) => (request) =>
  request.results.length === 0 ? call("read_file", { path: "README.md" }) : then(request);

describe("subagents in the terminal UI", () => {
  it("sums up at most four while they run, also for a terminal that attaches late", async () => {
    const held = gate();
    const names = ["one", "two", "three", "four", "five", "six"].map((name) => `job ${name}`);
    const { w, tui } = await startTui({
      script: family(
        inOrder(delegate(...names)),
        readFirst(() => held.then(() => say("report"))),
      ),
    });
    const summaries = (screen) => screen.text().match(/[├└] job /g)?.length;
    tui.send("split it");
    await tui.shows("Agents 6 running", /job \w+ +Read README\.md/);
    expect(summaries(tui)).to.equal(4);
    const late = await openTui(w, ["attach", (await w.json(["sessions", "list"]))[0].id]);
    await late.shows("Agents 6 running");
    held.open();
    for (const screen of [tui, late]) {
      await screen.shows("● done");
      expect(summaries(screen)).to.equal(undefined);
    }
  });

  it("shows a late report without the ids that the model gets with it", async () => {
    const held = gate();
    const args = { description: "late job", prompt: "child late", background: true };
    const { w, tui } = await startTui({
      script: family(inOrder(call("subagent", args), say("It is under way.")), () =>
        held.then(() => say("late report")),
      ),
    });
    tui.send("delegate it");
    await tui.shows("It is under way.");
    await tui.hides("esc to interrupt");
    held.open();
    await tui.shows("From subagent", "late report", "● done");
    expect(w.steps().at(-1).said.at(-1)).to.include("task_id: ").and.include("continuation_id: ");
    expect(tui.text()).not.to.include("_id: ");
  });

  it("lists children that start together in the order that they were asked for", async () => {
    const names = Array.from({ length: 12 }, (_, index) => `job ${index + 1}`);
    const { tui } = await startTui({ script: family(inOrder(delegate(...names)), () => gate()) });
    tui.send("split it");
    await tui.shows("Agents 12 running");
    tui.send("/agents");
    await tui.shows("1/12");
    expect(tui.text().match(/job \d+/g)).to.deep.equal(names);
  });

  it("opens a child's conversation, stops it, resumes it and follows it up", async () => {
    let isHeld = true;
    const child = readFirst(({ said }) => (isHeld ? gate() : say(`heard: ${said.at(-1)}`)));
    const { w, tui } = await startTui({ script: family(inOrder(delegate("audit")), child) });
    tui.send("go");
    await until(() => w.steps().filter(isChild).length === 2, "the child's second request");
    tui.send("/agents");
    await tui.shows(/audit +running/, /Attempt +task/, "Checkpoint");
    expect(tui.text()).not.to.match(/retry|resume/);
    tui.press("enter");
    await tui.answer(/› child audit[^]*Read README\.md/, "ctrl+s");
    await tui.shows(/cancelled.* · resumable/);
    isHeld = false;
    await tui.answer("ctrl+r resume", "ctrl+r");
    await tui.answer(/completed[^]*heard: Carry on/, "ctrl+f");
    await tui.shows("To audit");
    tui.send("and the docs?");
    await tui.answer("heard: and the docs?", "escape");
    await tui.shows(/Checkpoint +m\d+/);
  });

  it("stops a child that is still queued", async () => {
    const { tui } = await startTui({
      config: "[subagents]\nmax_running = 1",
      script: family(inOrder(delegate("one", "two")), () => gate()),
    });
    tui.send("go");
    await tui.shows("1 running, 1 queued");
    tui.send("/agents");
    await tui.shows("Attempt");
    tui.type("queued");
    await tui.answer(/1\/1\n.*› ○ \w+ +queued/, "ctrl+s", "ctrl+u");
    await tui.shows(/■ \w+ +cancelled/, /● \w+ +running/);
  });

  it("retries with a fresh child, and refuses a follow-up to one that has changed", async () => {
    const { w, tui } = await startTui({
      script: family(inOrder(delegate("audit")), () => say("report")),
    });
    tui.send("go");
    await tui.shows("● done");
    tui.send("/agents");
    await tui.answer("ctrl+f follow up", "ctrl+f");
    await tui.shows("To audit");
    const client = await w.client();
    const [{ id: sessionId }] = await w.json(["sessions", "list"]);
    const [{ continuationId, revision }] = (await client.request("subagent/list", { sessionId }))
      .subagents;
    await client.request("subagent/followUp", {
      continuationId,
      revision,
      message: "from elsewhere",
    });
    tui.send("too late");
    await tui.shows("has changed since you saw it", /audit +completed/);
    tui.press("ctrl+t");
    await tui.shows(/audit +completed.*\n.*audit +completed/);
    expect(w.steps().some(({ text }) => text.includes("too late"))).to.equal(false);
  });
});

describe("workflows in the terminal UI", () => {
  const files = {
    ".orca/workflows/audit.js": `export const meta = { name: "audit", description: "Audits", phases: ["scan", "fix"] };
await phase("scan", () => parallel([agent("child quick " + args.topic), agent("child quick two")]));
await phase("fix", () => agent("child slow"));
export default "all audited";`,
  };

  it("starts a saved one from the menu, and shows its run as a tree", async () => {
    const held = gate();
    const child = ({ said }) =>
      said.at(-1).includes("slow") ? held.then(() => say("fixed")) : say("scanned");
    const { w, tui } = await startTui({
      files,
      script: family(inOrder(say("The audit is over.")), child),
    });
    tui.type("/workflow:");
    await tui.shows("/workflow:audit");
    tui.send("audit {bad");
    await tui.shows("arguments are JSON", "› /workflow:audit {bad");
    tui.press("ctrl+w");
    tui.send('{"topic": "keys"}');
    await tui.shows("Started audit");
    tui.send("/workflows");
    await tui.shows(
      /audit +running/,
      /├ scan +2 of 2 done/,
      /└ fix +0 of 1 done/,
      "child quick keys",
    );
    held.open();
    await tui.answer(/Result +all audited/, "down", "down", "enter");
    await tui.answer("● scanned", "escape", "escape");
    await tui.shows("The audit is over.");
    expect(w.steps().at(-1).text).to.include("all audited");
  });

  it("pauses and stops a run", async () => {
    const { tui } = await startTui({ files, script: () => gate() });
    tui.send("/workflow:audit");
    await tui.shows("Started audit");
    tui.send("/workflows");
    await tui.answer("ctrl+w pause", "ctrl+w");
    await tui.answer(/audit +paused/, "ctrl+s");
    await tui.shows(/audit +cancelled/);
  });
});

describe("goals in the terminal UI", () => {
  it("sets, pauses, edits, limits, resumes and clears a goal", async () => {
    const { w, tui } = await startTui({ script: () => gate() });
    tui.send("/goal pause");
    await tui.shows("no goal");
    tui.press("ctrl+u");
    tui.send("/goal make it fast");
    await tui.shows("goal active", "esc to interrupt");
    tui.send("/goal pause");
    await tui.shows("Goal paused");
    tui.press("escape");
    await tui.shows("Interrupted");
    tui.send("/goal edit");
    await tui.shows("Edit the goal");
    tui.send(" and small");
    await tui.shows("The goal is changed");
    tui.send("/goal budget 1.5m");
    await tui.shows("may use 1.5M tokens");
    tui.send("/goal");
    await tui.answer(/make it fast and small[^]*of 1\.5M tokens[^]*1\. Resume/, "1");
    await until(() => w.steps().at(-1).said.at(-1).includes("and small"), "the new objective");
    tui.send("/goal clear");
    await tui.shows("Goal cleared");
    expect(tui.text()).not.to.include("goal active");
  });
});
