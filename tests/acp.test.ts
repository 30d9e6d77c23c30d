import { once } from "node:events";
import { pathToFileURL } from "node:url";
import { expect } from "chai";
import sharp from "sharp";
import { choose, openEditor } from "./support/editor.ts";
import { call, gate, inOrder, rejection, say, until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const suggest = 'mode = "suggest"';
const write = call("write_file", { path: "a.txt", content: "a\n" });
const edit = call("edit", { path: "README.md", old_text: "sample", new_text: "example" });
const options = ["tea", "coffee"].map((label) => ({ label, description: label }));
const question = call("ask_user_question", {
  questions: [{ header: "Drink", question: "Which?", options }],
});
const valueOf = (configOptions, id) => configOptions.find((option) => option.id === id);

describe("ACP", () => {
  for (const args of [["acp"], ["--mode=acp"], ["acp-bridge"]]) {
    it(`serves as \`orca ${args.join(" ")}\`, and exits with its editor`, async () => {
      const editor = await openEditor(await createWorld(), { args });
      expect(editor.hello).to.nested.include({ protocolVersion: 1, "agentInfo.name": "orca" });
      editor.child.stdin.end();
      expect(await once(editor.child, "exit")).to.deep.equal([0, null]);
    });
  }

  it("streams thoughts, a plan, a call with its diff, and the answer", async () => {
    const plan = call("update_plan", { plan: [{ step: "Reword", status: "in_progress" }] });
    const w = await createWorld({ script: inOrder(plan, edit, say(["Re", "worded."])) });
    const editor = await openEditor(w);
    expect(await editor.prompt(await editor.open(), "go")).to.deep.equal({
      stopReason: "end_turn",
    });

    expect([editor.text(), editor.text("user_message_chunk")]).to.deep.equal(["Reworded.", ""]);
    expect(editor.text("agent_thought_chunk")).to.contain("Time for edit.");
    expect(editor.of("plan")[0].entries[0]).to.include({
      content: "Reword",
      status: "in_progress",
    });
    const path = w.path("README.md");
    expect(editor.of("tool_call").at(-1)).to.deep.include({ kind: "edit", locations: [{ path }] });
    expect(editor.of("tool_call_update").at(-1)).to.deep.include({
      status: "completed",
      content: [{ type: "diff", path, oldText: "sample\n", newText: "example\n" }],
    });
    expect(editor.of("session_info_update")[0].title).to.equal("go");
  });

  it("gives the model linked and embedded files, and refuses audio by name", async () => {
    const w = await createWorld();
    const editor = await openEditor(w);
    const sessionId = await editor.open();
    const uri = (name) => pathToFileURL(w.path(name)).href;
    await editor.prompt(sessionId, [
      { type: "resource_link", name: "notes", uri: uri("my notes.md") },
      { type: "resource", resource: { uri: uri("draft.ts"), text: "UNSAVED @README.md" } },
    ]);
    expect(w.steps()[0].text).to.contain(w.path("my notes.md")).and.contain("UNSAVED");
    expect(w.steps()[0].text, "a mention in the embedded file").to.not.contain("\tsample");
    const audio = [{ type: "audio", data: "", mimeType: "audio/wav" }];
    expect((await rejection(editor.prompt(sessionId, audio))).message).to.contain("audio");
  });

  it("gives the model an image, and refuses bytes that are none", async () => {
    const w = await createWorld({ config: '[models."*"]\nsupports_images = true' });
    const editor = await openEditor(w);
    const sessionId = await editor.open();
    const image = (bytes) => [
      { type: "image", mimeType: "image/png", data: bytes.toString("base64") },
    ];
    const pixels = { width: 8, height: 8, channels: 3, background: "red" };
    await editor.prompt(sessionId, image(await sharp({ create: pixels }).png().toBuffer()));
    expect(w.steps()[0].text).to.contain("data:image/png;base64,");
    expect(
      (await rejection(editor.prompt(sessionId, image(Buffer.from("words"))))).message,
    ).to.match(/image/i);
  });

  it("shows the diff in a permission request, and remembers a session-wide allowance", async () => {
    const second = call("write_file", { path: "b.txt", content: "b" });
    const w = await createWorld({ config: suggest, script: inOrder(write, second) });
    const editor = await openEditor(w, { permit: choose("tool") });
    await editor.prompt(await editor.open(), "go");
    expect(editor.asked).to.have.length(1);
    expect(editor.asked[0].toolCall.content[0]).to.deep.equal({
      type: "diff",
      path: w.path("a.txt"),
      oldText: null,
      newText: "a\n",
    });
    expect([w.has("a.txt"), w.has("b.txt")]).to.deep.equal([true, true]);
  });

  it("shows each file of a patch, and its moves, before and after it is made", async () => {
    const input =
      "*** Begin Patch\n*** Update File: README.md\n*** Move to: é.md\n-sample\n+example\n*** Add File: b, c\n+b\n*** End Patch";
    const w = await createWorld({
      config: suggest,
      script: inOrder(call("apply_patch", { input })),
    });
    const editor = await openEditor(w, { permit: choose("tool") });
    await editor.prompt(await editor.open(), "go");
    for (const { content } of [editor.asked[0].toolCall, editor.of("tool_call_update").at(-1)]) {
      expect(content[0].content.text).to.include("Move README.md to é.md");
      expect(content.slice(1, 3)).to.deep.equal([
        { type: "diff", path: w.path("é.md"), oldText: "sample\n", newText: "example\n" },
        { type: "diff", path: w.path("b, c"), oldText: null, newText: "b\n" },
      ]);
    }
  });

  for (const optionId of ["deny", "an option that was not offered"]) {
    it(`does not run a call that is answered with "${optionId}"`, async () => {
      const w = await createWorld({ config: suggest, script: inOrder(write) });
      const editor = await openEditor(w, { permit: choose(optionId) });
      await editor.prompt(await editor.open(), "go");
      expect(w.has("a.txt")).to.equal(false);
      expect(editor.of("tool_call_update").at(-1).status).to.equal("failed");
    });
  }

  it("withdraws a permission request that a terminal answers first", async () => {
    const w = await createWorld({ config: suggest, script: inOrder(write) });
    const withdrawn = gate();
    const permit = async ({ signal }) => {
      await once(signal, "abort");
      withdrawn.open();
      return { outcome: { outcome: "cancelled" } };
    };
    const editor = await openEditor(w, { permit });
    const sessionId = await editor.open();
    const ended = editor.prompt(sessionId, "go");
    await until(() => editor.asked.length, "the request");
    await w.ok(["approve", sessionId]);
    await Promise.all([ended, withdrawn]);
    expect(w.has("a.txt")).to.equal(true);
  });

  for (const [how, answering] of Object.entries({
    "in a form": { elicit: () => ({ action: "accept", content: { q1: "coffee" } }) },
    "with buttons where the editor has no forms": { permit: choose("1") },
  })) {
    it(`asks a question ${how}`, async () => {
      const w = await createWorld({ script: inOrder(question) });
      const editor = await openEditor(w, answering);
      await editor.prompt(await editor.open(), "go");
      expect(w.results()[0]).to.contain("coffee");
    });
  }

  it("shows a subagent as a card with its continuation", async () => {
    const delegate = call("subagent", { description: "Look around", prompt: "Look." });
    const w = await createWorld({ script: inOrder(delegate, say("Found it.")) });
    const editor = await openEditor(w);
    await editor.prompt(await editor.open(), "go");
    const cards = editor.updates.filter(({ rawOutput }) => rawOutput?.task);
    const { sessionUpdate, status, rawOutput, content } = cards.at(-1);
    expect([cards[0].sessionUpdate, sessionUpdate, status]).to.deep.equal([
      "tool_call",
      "tool_call_update",
      "completed",
    ]);
    expect(rawOutput.task.continuation)
      .to.include({ resumable: true, indeterminate: false })
      .and.include.keys("attemptId", "checkpointId");
    expect(content[0].content.text).to.contain(rawOutput.task.continuation.continuationId);
  });

  it("cancels a turn, and takes another prompt afterwards", async () => {
    const w = await createWorld({ script: inOrder(() => gate(), say("again")) });
    const editor = await openEditor(w);
    const sessionId = await editor.open();
    const ended = editor.prompt(sessionId, "go");
    await until(() => w.steps().length, "the request");
    await editor.cancel(sessionId);
    expect((await ended).stopReason).to.equal("cancelled");
    expect((await editor.prompt(sessionId, "more")).stopReason).to.equal("end_turn");
  });

  it("changes the mode and the model, and refuses values that are none", async () => {
    const w = await createWorld();
    const editor = await openEditor(w);
    const { sessionId, modes, configOptions } = await editor.request("session/new", {
      cwd: w.cwd,
      mcpServers: [],
    });
    expect(modes.currentModeId).to.equal("auto-edit");
    const offered = valueOf(configOptions, "model").options;
    await until(() => offered.length > 1 || editor.of("config_option_update").length, "the models");

    await editor.request("session/set_mode", { sessionId, modeId: "plan" });
    const choice = { sessionId, configId: "model", value: "deepseek-v4-pro" };
    const changed = (await editor.request("session/set_config_option", choice)).configOptions;
    expect(changed.map(({ currentValue }) => currentValue)).to.deep.equal([
      "plan",
      "deepseek-v4-pro",
      "max",
    ]);
    expect(valueOf(changed, "model").options).to.have.length(2);
    await editor.prompt(sessionId, "go");
    expect(w.steps()[0].model).to.equal("deepseek-v4-pro");
    const wrong = editor.request("session/set_mode", { sessionId, modeId: "turbo" });
    expect(await rejection(wrong)).to.include({ code: -32602 });
  });

  it("lists and loads a terminal's session, then shows what the terminal sends", async () => {
    const w = await createWorld({ script: inOrder(edit, say("First."), say("Second.")) });
    await w.ok(["exec", "ONE"]);
    const editor = await openEditor(w);
    const [{ sessionId, title }] = (await editor.request("session/list", { cwd: w.cwd })).sessions;
    await editor.request("session/load", { sessionId, cwd: w.cwd, mcpServers: [] });
    expect([title, editor.text("user_message_chunk"), editor.text()]).to.deep.equal([
      "ONE",
      "ONE",
      "First.",
    ]);
    expect(editor.of("tool_call_update").at(-1).content[0].type).to.equal("diff");

    await w.ok(["send", sessionId, "TWO"]);
    await until(() => editor.text() === "First.Second.", "the second answer");
    expect(editor.text("user_message_chunk")).to.equal("ONETWO");
  });

  it("finishes a prompt across a crash of the daemon, and outlives a stop", async () => {
    const w = await createWorld({ script: inOrder(() => gate(), say("Back."), say("Again.")) });
    const editor = await openEditor(w);
    const sessionId = await editor.open();
    const ended = editor.prompt(sessionId, "go");
    await until(() => w.steps().length, "the request");
    await w.killDaemon();
    expect((await ended).stopReason).to.equal("end_turn");
    await w.ok(["daemon", "stop"]);
    await editor.prompt(sessionId, "more");
    expect(editor.text()).to.equal("Back.Again.");
  });

  it("leaves a turn running when the editor exits", async () => {
    const held = gate();
    const w = await createWorld({ script: inOrder(() => held.then(() => say("Finished."))) });
    const editor = await openEditor(w);
    const sessionId = await editor.open();
    editor.prompt(sessionId, "go").catch(() => {});
    await until(() => w.steps().length, "the request");
    editor.child.stdin.end();
    await once(editor.child, "exit");
    held.open();
    expect(await w.ok(["wait", sessionId])).to.equal("Finished.\n");
  });

  it("names the cause of a failure", async () => {
    const w = await createWorld({ script: inOrder({ status: 401, message: "Bad key" }) });
    const editor = await openEditor(w);
    expect((await rejection(editor.prompt(await editor.open(), "go"))).message).to.match(/key/);
    expect((await rejection(editor.open({ cwd: w.path("none") }))).message).to.match(/not exist/);
    const unknown = { sessionId: "none", cwd: w.cwd, mcpServers: [] };
    expect(await rejection(editor.request("session/load", unknown))).to.include({ code: -32002 });
  });
});
