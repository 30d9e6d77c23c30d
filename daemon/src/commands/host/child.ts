// A process that the daemon talks to, and that ends with it.
import type { Channel } from "../channel.ts";
import type { DaemonCalls, HostCalls, Program } from "../host-protocol.ts";
import { ProcessTree } from "./process-tree.ts";
import { drained, spawnPiped } from "./spawn.ts";
import { watchLimits } from "./watchdog.ts";

export type DaemonChannel = Channel<DaemonCalls, HostCalls>;

export interface Child {
  pid: number;
  ended: Promise<void>;
  write(data: Buffer, ends: boolean): Promise<void>;
  stop(): Promise<void>;
}

export async function startChild(
  id: string,
  program: Program,
  daemon: DaemonChannel,
): Promise<Child> {
  const { pid, stdin, outputs, exited } = await spawnPiped(program, {
    hasInput: true,
    splitsOutput: true,
  });
  const tree = new ProcessTree(pid);
  void exited.then(watchLimits(tree, program.limits));
  let phase: "running" | "draining" | "ended" = "running";
  for (const [index, output] of outputs.entries()) {
    const stream = index === 0 ? "stdout" : "stderr";
    const resume = () => output.resume();
    // What a process left behind writes is still read, so that it does not die of a broken pipe.
    output.on("data", (data: Buffer) => {
      if (phase === "running") output.pause();
      if (phase !== "ended") daemon.call("childWrote", { id, stream }, data).then(resume, resume);
    });
  }
  const ended = exited.then(async (exit) => {
    phase = "draining";
    stdin?.destroy();
    for (const output of outputs) output.resume();
    await drained(outputs);
    phase = "ended";
    daemon.notify("childExited", { id, ...exit });
  });
  return {
    pid,
    ended,
    write: (data, ends) =>
      new Promise((resolve) => {
        stdin?.write(data, () => resolve());
        if (ends) stdin?.end();
      }),
    stop: () => tree.stop().then(() => ended),
  };
}
