// Starting a shell is most of what a short command costs, so a session's next one is started while its model thinks.
import { statSync } from "node:fs";
import type { JobSpec } from "../host-protocol.ts";
import { type PipedProcess, spawnPiped } from "./spawn.ts";

type Standby = NonNullable<JobSpec["standby"]>;

interface Waiting {
  key: string;
  /** Undefined if it could not start, or has gone. */
  shell: Promise<PipedProcess | undefined>;
}

/** With the inode, a shell that stands in a folder which has since been replaced is not used. */
const keyOf = ({ argv, cwd, env }: Standby) =>
  JSON.stringify([argv, cwd, env, statSync(cwd, { throwIfNoEntry: false })?.ino]);

/** At the end of its input, a waiting shell exits. */
function dismiss(shell: PipedProcess | undefined): void {
  for (const stream of [shell?.stdin, ...(shell?.outputs ?? [])]) stream?.destroy();
}

export class StandbyShells {
  private readonly bySession = new Map<string, Waiting>();

  prepare(standby: Standby): void {
    if (this.bySession.has(standby.sessionId)) return;
    const shell = spawnPiped(standby, { hasInput: true, splitsOutput: false });
    const waiting: Waiting = { key: keyOf(standby), shell: shell.catch(() => undefined) };
    this.bySession.set(standby.sessionId, waiting);
    void waiting.shell.then(async (started) => {
      await started?.exited;
      if (this.bySession.get(standby.sessionId) === waiting) this.drop(standby.sessionId);
    });
  }

  /** Gives the job to the session's waiting shell, if that is the very shell it would have got. */
  async run(standby: Standby): Promise<PipedProcess | undefined> {
    const waiting = this.bySession.get(standby.sessionId);
    if (waiting?.key !== keyOf(standby)) {
      this.drop(standby.sessionId);
      return undefined;
    }
    this.bySession.delete(standby.sessionId);
    const shell = await waiting.shell;
    shell?.stdin?.write(standby.input, () => shell.stdin?.destroy());
    return shell;
  }

  drop(sessionId: string): void {
    void this.bySession.get(sessionId)?.shell.then(dismiss);
    this.bySession.delete(sessionId);
  }
}
