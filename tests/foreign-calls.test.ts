import { expect } from "chai";
import { call, inOrder, lastTaskId, say } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

const rows = Array.from({ length: 50 }, (_, n) => `row-${n + 1}\n`).join("");
const files = { "rows.txt": rows, "a.js": "Needle one\nafter\n", "lib/b.py": "Needle two\n" };

/** Makes each call in a reply of its own, and gives the world and the run. */
async function play(calls, options = {}) {
  const replies = calls.map((each) => (Array.isArray(each) ? call(...each) : each));
  const w = await createWorld({ files, script: inOrder(...replies), ...options });
  const run = await w.exec(["go"]);
  return { w, ...run, results: run.of("tool.call.completed") };
}
const expectNoFailure = (results) =>
  expect(results.filter(({ error }) => error).map(({ output }) => output)).to.deep.equal([]);

describe("a call in another harness's words", () => {
  it("runs as Claude Code would run it", async () => {
    const { w, results, of } = await play([
      ["Read", { file_path: "rows.txt", offset: "40", limit: "2" }],
      [
        "Grep",
        { pattern: "needle", "-i": true, "-n": true, "-A": 1, output_mode: "content", type: "js" },
      ],
      ["MultiEdit", { file_path: "a.js", edits: [{ old_string: "one", new_string: "1" }] }],
      ["TodoWrite", { todos: [{ content: "Fix", status: "in_progress", activeForm: "Fixing" }] }],
      ["Bash", { command: "sleep 600", run_in_background: true, description: "Wait" }],
      (request) => call("TaskOutput", { task_id: lastTaskId(request), block: false }),
      (request) =>
        call("write_stdin", { session_id: lastTaskId(request), chars: "", yield_time_ms: 1 }),
      (request) => call("KillShell", { shell_id: lastTaskId(request) }),
    ]);
    expectNoFailure(results);
    expect(results[0].output.match(/row-\d+/g)).to.deep.equal(["row-40", "row-41"]);
    expect(results[1].output)
      .to.match(/Needle one\n.*after/)
      .and.not.include("two");
    expect(w.read("a.js")).to.equal("Needle 1\nafter\n");
    expect(results.map(({ name }) => name).slice(3)).to.deep.equal([
      "update_plan",
      "bash",
      "task_wait",
      "task_send_input",
      "task_stop",
    ]);
    expect(JSON.parse(of("tool.call.requested")[0].raw_arguments)).to.deep.equal({
      path: "rows.txt",
      offset: 40,
      limit: 2,
    });
  });

  it("runs as Codex, Gemini CLI or opencode would", async () => {
    const patch = "*** Begin Patch\n*** Update File: b.py\n-Needle two\n+it's $HOME\n*** End Patch";
    const { w, results } = await play([
      ["shell", { command: ["echo", "a  b", "$HOME; it's"] }],
      ["exec_command", { cmd: "ls", workdir: "lib", max_output_tokens: 2000 }],
      ["read_file", { file_path: "rows.txt", start_line: 7, end_line: 8 }],
      ["grep_search", { pattern: "Needle", include_pattern: "*.py", names_only: true }],
      ["list_directory", { dir_path: "lib" }],
      ["edit", { filePath: "a.js", oldString: "e", newString: "E", replaceAll: "true" }],
      ["shell", { command: ["bash", "-lc", `cd lib && apply_patch <<'EOF'\n${patch}\nEOF\n`] }],
    ]);
    expectNoFailure(results);
    const [echo, listed, page, found, folder] = results.map(({ output }) => output);
    expect(echo).to.include("a  b $HOME; it's");
    expect(page.match(/row-\d+/g)).to.deep.equal(["row-7", "row-8"]);
    for (const output of [listed, found, folder])
      expect(output)
        .to.include("b.py")
        .and.not.match(/a\.js|Needle/);
    expect([w.read("a.js"), w.read("lib/b.py")]).to.deep.equal([
      "NEEdlE onE\naftEr\n",
      "it's $HOME\n",
    ]);
  });

  it("honours a number of replacements, a folder's page, and lists in any form", async () => {
    const replace = (expected_replacements) => [
      "replace",
      { file_path: "a.js", old_string: "e", new_string: "E", expected_replacements },
    ];
    const { w, results } = await play([
      replace(2),
      replace(5),
      ["edit", { path: "a.js", edits: { old_text: "aftEr", new_text: "later" } }],
      ["list_dir", { dir_path: ".", offset: 3, limit: 2 }],
      ["read_file", { path: "rows.txt", view_range: "[4, 5]" }],
      ["shell", { command: '["echo", "a  b"]', escalate: "False" }],
      ["bash", { command: '[ "x" ]', escalate: false }],
      ["write_todos", { todos: '[{"description": "Drop", "status": "cancelled"}]' }],
    ]);
    const [miscounted, , , folder, page, echo] = results.map(({ output }) => output);
    expect(miscounted).to.include("in 5 places of a.js, and you expected it in 2");
    expectNoFailure(results.slice(1));
    expect(w.read("a.js")).to.equal("NEEdlE onE\nlater\n");
    expect(folder).to.match(/entries:\na\.js\nlib\/\n\[Go on with offset=5/);
    expect(page.match(/row-\d+/g)).to.deep.equal(["row-4", "row-5"]);
    expect(echo).to.include("a  b");
  });

  it("meets rules and hooks under Orca's names", async () => {
    const config = `
      [[permissions.rules]]
      tool = "bash"
      pattern = "touch *"
      decision = "deny"
      [[hooks]]
      event = "pre_tool_use"
      command = "cat >> ../seen"`;
    const { w, results } = await play([["run_shell_command", { cmd: "touch made" }]], { config });
    expect([results[0].status, w.has("made")]).to.deep.equal(["denied", false]);
    expect(JSON.parse(w.read("../seen")).payload.tool_call).to.deep.include({
      name: "bash",
      arguments: { command: "touch made" },
    });
  });

  it("fails, naming what there is, where an argument would be dropped", async () => {
    const { w, results } = await play([
      ["bash", { command: "touch made", stdin: "yes" }],
      ["Frobnicate", {}],
      ["Bash", { command: "sleep 600", timeout: 1 }],
    ]);
    expect(results.map(({ status }) => status)).to.deep.equal(["failed", "failed", "failed"]);
    expect(results[0].output).to.match(/"stdin".*command, workdir/);
    expect(results[1].output).to.include("read_file").and.include("find_tools");
    expect(w.has("made")).to.equal(false);
  });

  it("is told how to reach an unlisted tool in one step", async () => {
    const { w, results } = await play([
      ["call_tool", { name: "read_skill", arguments: { id: "git" } }],
    ]);
    expect(w.steps()[0].tools).to.not.include("read_skill");
    expect(w.steps()[0].text).to.include("read_skill {id} (through call_tool");
    expect(results.map(({ name, status }) => [name, status])).to.eql([["read_skill", "completed"]]);
  });

  it("finds a kind of subagent by its name elsewhere", async () => {
    const task = { description: "Look", prompt: "CHILD", subagent_type: "Explore" };
    const { w, results } = await play([["Task", task], say("Found.")]);
    expect(results[0].output).to.include("Found.");
    expect(w.steps()[1].text).to.include("You explore code");
  });
});
