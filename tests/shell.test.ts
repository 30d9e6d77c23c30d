import { join } from "node:path";
import { expect } from "chai";
import { pidsOf } from "./support/commands.ts";
import { kill, needsLinux } from "./support/processes.ts";
import { bash, inOrder, until } from "./support/script.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

describe("a command's shell", () => {
  before(function () {
    needsLinux(this);
  });

  it("has what it forked stopped when the task host dies", async () => {
    const w = await createWorld({
      script: inOrder(bash("(while :; do sleep 0.05; done) & echo $! >fork")),
    });
    const isRunning = () => pidsOf(w, /bash/).includes(Number(w.read("fork")));
    const client = await w.client();
    await client.prompt(await client.open({ mode: "full-auto" }), "go");
    await client.nth("turn.completed");
    expect(isRunning()).to.equal(true);

    kill(pidsOf(w, /orca-host/)[0]);
    await until(() => !isRunning(), "the end of the fork");
  });

  it("reads no .bashrc under ssh", async () => {
    const w = await createWorld({ script: inOrder(bash("echo ${FROM_BASHRC-unset}")) });
    w.write(join(w.home, ".bashrc"), "export FROM_BASHRC=set\n");
    await w.ok(["exec", "--yolo", "go"], { env: { SSH_CLIENT: "127.0.0.1 50000 22" } });
    expect(w.results()).to.deep.equal(["unset"]);
  });
});
