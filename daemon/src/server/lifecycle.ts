// When and how the daemon ends, and why it may not start.
import { watch } from "node:fs";
import { setImmediate as nextTick, setTimeout as sleep } from "node:timers/promises";
import { type Build, ErrorCode, OrcaError, codeOf } from "#protocol";
import { serverMessages } from "#protocol/messages/daemon/server";
import { turnMessages } from "#protocol/messages/daemon/turns";
import { type Phrase, phraseOf } from "../base/phrases.ts";
import type { Task } from "../scheduler/tasks.ts";
import type { Runtime } from "../session/runtime.ts";
import type { Sessions } from "../session/sessions.ts";
import type { Server, ServerHandlers } from "./server.ts";

const IDLE_EXIT_MS = 30 * 60_000;
/** How long each stage of stopping may take. What is unfinished then is recovered as after a crash. */
const STAGE_DEADLINE_MS = 10_000;
const HANDOVER_WAIT_MS = 3000;

/** One line for the client that tried to start the daemon. */
export function startFailure(error: unknown, home: string): Phrase {
  if (error instanceof OrcaError) return phraseOf(error);
  return codeOf(error) === "ENOSPC"
    ? serverMessages.diskFull({ home })
    : serverMessages.cannotStart({ cause: phraseOf(error) });
}

interface LifecycleOptions {
  runtime: Runtime;
  sessions: Sessions;
  server: Server;
  build: Build;
  socket: string;
  /** Stops listening, lets go of the home and exits. */
  exit: () => void;
}

export class Lifecycle {
  private readonly startedAt = Date.now();
  private isStopping = false;

  constructor(private readonly options: LifecycleOptions) {}

  methods(): ServerHandlers {
    const { build, socket, server, sessions } = this.options;
    return {
      "daemon/status": () => ({
        version: build.version,
        pid: process.pid,
        build,
        socket,
        startedAt: this.startedAt,
        clients: server.peers.size,
        loadedSessions: sessions.inMemory().length,
        runningTasks: this.runningTasks().length,
      }),
      "daemon/stop": ({ force, handover = false }) => {
        const running = this.runningTasks().length;
        if (running > 0 && !force && !handover) {
          throw new OrcaError(serverMessages.workIsRunning({ count: running }), ErrorCode.conflict);
        }
        void this.stop({ handover });
        return {};
      },
    };
  }

  /** For a daemon that a client started: it exits once it has been of no use for a while. */
  exitWhenIdle(): void {
    const { server, runtime } = this.options;
    const timer = setTimeout(() => {
      const isNeeded =
        server.peers.size > 0 ||
        this.runningTasks().length > 0 ||
        runtime.features.some((feature) => feature.keepsDaemonAlive?.());
      if (isNeeded) timer.refresh();
      else void this.stop({ handover: false });
    }, IDLE_EXIT_MS);
    server.onPeersChange.add(() => timer.refresh());
    runtime.tasks.onChange.add(() => timer.refresh());
  }

  /** No client can reach a daemon whose home was deleted or moved, so its work must not go on. */
  exitWhenHomeGoes(isOurs: () => boolean): void {
    const { home, log } = this.options.runtime;
    const warn = (error: unknown) => log.warn({ err: error }, "cannot watch the home");
    try {
      watch(home, () => void (isOurs() || this.stop({ handover: false }))).on("error", warn);
    } catch (error) {
      warn(error);
    }
  }

  /** A handover leaves all work to the next daemon; any other stop cancels it. */
  async stop({ handover }: { handover: boolean }): Promise<void> {
    if (this.isStopping) return;
    this.isStopping = true;
    const { runtime, server, exit } = this.options;
    const stage = (work: Promise<unknown>, ms = STAGE_DEADLINE_MS) =>
      Promise.race([work, sleep(ms)]).catch((error: unknown) =>
        runtime.log.error({ err: error }, "while stopping"),
      );
    runtime.log.info({ handover }, "stopping");

    if (handover) await stage(runtime.agent.pipeline.pause(), HANDOVER_WAIT_MS);
    else await stage(this.cancelAllWork());
    await nextTick();
    // Nothing is stored from here on, so whatever the features' shutdown breaks leaves no trace.
    if (handover) await stage(runtime.store.close());
    for (const feature of runtime.features.toReversed())
      await stage((async () => feature.stop?.({ handover }))());
    await stage(runtime.store.close());
    for (const peer of server.peers) peer.notify("daemon/stopping", { handover });
    await nextTick();
    exit();
  }

  private async cancelAllWork(): Promise<void> {
    const { sessions, runtime } = this.options;
    const reason = turnMessages.daemonStopped();
    const atWork = sessions.inMemory().filter(({ state }) => state.turn && !state.turn.suspended);
    await Promise.all(atWork.map((session) => session.stop(reason)));
    await Promise.all(this.runningTasks().map(({ id }) => runtime.tasks.cancel(id, reason)));
  }

  /** Leaves out the work of sessions that wait, after a reboot, to be continued. */
  private runningTasks(): Task[] {
    const { runtime, sessions } = this.options;
    const isSuspended = ({ sessionId }: Task) =>
      sessions.journals.summary(sessionId)?.status === "interrupted";
    return runtime.tasks
      .unfinished()
      .filter((task) => task.type === "command" || !isSuspended(task));
  }
}
