import { join } from "node:path";
import { expect } from "chai";
import { pidsOf } from "./support/commands.ts";
import { kill, needsLinux, processesWithHome } from "./support/processes.ts";
import { bash, inOrder, say, until } from "./support/script.ts";
import { createWorld } from "./support/world.ts";

const waitingShells = (w) =>
  processesWithHome(w.home).filter(({ command }) => command.includes("read -r ORCA_TASK_ID"));
/** Gives the reply once a shell waits for it. */
const whenReady = (worldOf, reply) => () =>
  until(() => waitingShells(worldOf())[0], "a waiting shell").then(reply);

describe("a shell that was started ahead of its command", () => {
  before(function () {
    needsLinux(this);
  });

  it("behaves as a fresh one does, and goes when the turn ends", async () => {
    const probe = bash(
      [
        '  printf \'%s|\' "$0" "$-" "$#" "$SHLVL" "$PWD" \'a b\\\' "$(cat)" "${#ORCA_TASK_ID}"',
        "env | grep -v ^ORCA_TASK_ID= | sort | cksum; ls /proc/self/fd",
        "no-such-program; echo last >/dev/stderr; exit 7",
      ].join("\n"),
    );
    let pid;
    const w = await createWorld({
      script: inOrder(
        probe,
        whenReady(
          () => w,
          () => probe,
        ),
        whenReady(
          () => w,
          (shell) => ((pid = shell.pid), bash("echo $$")),
        ),
      ),
    });
    await w.ok(["exec", "--yolo", "go"]);

    const [fresh, waited, ownPid] = w.results();
    expect(fresh).to.include("line 3: no-such-program").and.include("Exit code 7");
    expect(waited).to.equal(fresh);
    expect(ownPid).to.equal(String(pid));
    await until(() => waitingShells(w).length === 0, "the last shell to go");
  });

  it("has what it forked stopped when the task host dies, as a fresh one has", async () => {
    const fork = (name) => bash(`(while :; do sleep 0.05; done) & echo $! >${name}`);
    const isRunning = (name) => pidsOf(w, /bash/).includes(Number(w.read(name)));
    const w = await createWorld({
      script: inOrder(
        fork("fresh"),
        bash("true"),
        whenReady(
          () => w,
          () => fork("waited"),
        ),
      ),
    });
    const client = await w.client();
    await client.prompt(await client.open({ mode: "full-auto" }), "go");
    await client.nth("turn.completed");
    expect(["fresh", "waited"].filter(isRunning)).to.have.length(2);

    kill(pidsOf(w, /orca-host/)[0]);
    await until(() => !isRunning("fresh"), "the end of the fresh shell's fork");
    await until(() => !isRunning("waited"), "the end of the other's");
  });

  it("reads no .bashrc under ssh, and nor does a fresh one", async () => {
    const probe = bash("echo ${FROM_BASHRC-unset}");
    const w = await createWorld({ script: inOrder(probe, probe) });
    w.write(join(w.home, ".bashrc"), "export FROM_BASHRC=set\n");
    await w.ok(["exec", "--yolo", "go"], { env: { SSH_CLIENT: "127.0.0.1 50000 22" } });
    expect(w.results()).to.deep.equal(["unset", "unset"]);
  });

  it("is passed over for a script that its locale might misread", async () => {
    let pid;
    const w = await createWorld({
      script: inOrder(
        bash("true"),
        whenReady(
          () => w,
          (shell) => ((pid = shell.pid), bash("echo $$ 中")),
        ),
      ),
    });
    await w.ok(["exec", "--yolo", "go"]);
    expect(w.results()[1])
      .to.match(/^\d+ 中$/)
      .and.not.equal(`${pid} 中`);
  });

  it("is passed over when it has died, or its folder was replaced", async () => {
    const inSub = (command) => bash(command, { workdir: "sub" });
    const w = await createWorld({
      files: { "sub/old": "" },
      script: inOrder(
        inSub("true"),
        whenReady(
          () => w,
          () => (w.git("mv", "sub", "moved"), w.write("sub/new", ""), inSub("ls")),
        ),
        whenReady(
          () => w,
          async ({ pid }) => {
            kill(pid);
            await until(() => !w.has(`/proc/${pid}`), "its end");
            return inSub("echo alive");
          },
        ),
      ),
    });
    await w.ok(["exec", "--yolo", "go"]);
    expect(w.results().slice(1)).to.deep.equal(["new", "alive"]);
  });

  it("is never used once the mode calls for a sandbox", async () => {
    const w = await createWorld({
      script: inOrder(
        bash("true"),
        whenReady(
          () => w,
          async () => {
            await client.request("session/update", { sessionId, mode: "auto-edit" });
            return bash("node -e \"fs.writeFileSync('../escaped', '')\"");
          },
        ),
        say("done"),
      ),
    });
    const client = await w.client();
    const sessionId = await client.open({ mode: "full-auto" });
    await client.prompt(sessionId, "go");
    await client.nth("turn.completed");
    expect(w.results()[1]).to.match(/EROFS|EACCES/);
    expect(w.has("../escaped")).to.equal(false);
  });
});
