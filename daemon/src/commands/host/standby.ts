// Starting a shell is most of what a short command costs, so a session's next one is started while its model thinks.
import { statSync } from "node:fs";
import { newId } from "../../base/ids.ts";
import { JOB_VARIABLE, type JobSpec } from "../host-protocol.ts";
import { type PipedProcess, spawnPiped } from "./spawn.ts";

type Standby = NonNullable<JobSpec["standby"]>;

/** /proc shows a shell and its forks with the environment that it began with, before it had a job. */
type Shell = PipedProcess & { alias: string };

interface Waiting {
  key: string;
  /** Undefined if it could not start, or has gone. */
  shell: Promise<Shell | undefined>;
}

/** With the inode, a shell that stands in a folder which has since been replaced is not used. */
function keyOf({ argv, cwd, env }: Standby): string | undefined {
  try {
    const { dev, ino } = statSync(cwd);
    return JSON.stringify([argv, cwd, env, dev, ino]);
  } catch {
    return undefined;
  }
}

async function start({ env, ...program }: Standby): Promise<Shell> {
  const alias = newId("shell");
  const marked = { ...program, env: { ...env, [JOB_VARIABLE]: alias } };
  return { ...(await spawnPiped(marked, { hasInput: true, splitsOutput: false })), alias };
}

/** At the end of its input, a waiting shell exits. */
function dismiss(shell: PipedProcess | undefined): void {
  for (const stream of [shell?.stdin, ...(shell?.outputs ?? [])]) stream?.destroy();
}

export class StandbyShells {
  private readonly bySession = new Map<string, Waiting>();

  prepare(standby: Standby): void {
    if (this.bySession.has(standby.sessionId)) return;
    const key = keyOf(standby);
    if (!key) return;
    const waiting: Waiting = { key, shell: start(standby).catch(() => undefined) };
    this.bySession.set(standby.sessionId, waiting);
    void waiting.shell.then(async (started) => {
      await started?.exited;
      if (this.bySession.get(standby.sessionId) === waiting) this.drop(standby.sessionId);
    });
  }

  /** Gives the job to the session's waiting shell, if that is the very shell it would have got. */
  async run(standby: Standby): Promise<Shell | undefined> {
    const waiting = this.bySession.get(standby.sessionId);
    if (!waiting || waiting.key !== keyOf(standby)) {
      this.drop(standby.sessionId);
      return undefined;
    }
    this.bySession.delete(standby.sessionId);
    const shell = await waiting.shell;
    const input = shell?.stdin;
    // A broken pipe tells of a death that has not been reported yet. Nothing has run then.
    const isTold = input && !(await new Promise((resolve) => input.write(standby.input, resolve)));
    input?.destroy();
    if (!isTold) dismiss(shell);
    return isTold ? shell : undefined;
  }

  drop(sessionId: string): void {
    void this.bySession.get(sessionId)?.shell.then(dismiss);
    this.bySession.delete(sessionId);
  }
}
