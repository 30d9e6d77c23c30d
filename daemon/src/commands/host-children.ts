// `Children`, by way of the task host.
import { Readable, Writable } from "node:stream";
import { type Deferred, MAX_TIMER_MS, deferred } from "../base/async.ts";
import type {
  ChildExit,
  ChildSpec,
  Children,
  DuplexChild,
  RunResult,
  RunSpec,
} from "../base/children.ts";
import { newId } from "../base/ids.ts";
import { scriptLaunch } from "./shell.ts";
import type { TaskHost } from "./task-host.ts";

const DEFAULT_MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const ignore = () => {};

/** Where a child's output goes. More is sent once the returned promise, if any, has resolved. */
type Sink = (stream: "stdout" | "stderr", data: Buffer) => Promise<void> | undefined;

export class HostChildren implements Children {
  private readonly running = new Map<string, { sink: Sink; exit: Deferred<ChildExit> }>();

  constructor(private readonly host: TaskHost) {
    host.serve({
      childWrote: ({ id, stream }, data) => this.running.get(id)?.sink(stream, data),
      childExited: ({ id, ...exit }) => this.end(id, exit),
    });
    host.onLost.add(() => {
      for (const id of this.running.keys()) this.end(id, { exitCode: null, signal: null });
    });
  }

  async run(spec: RunSpec): Promise<RunResult> {
    const { signal, timeoutMs, stdin = "", maxOutputBytes = DEFAULT_MAX_OUTPUT_BYTES } = spec;
    signal?.throwIfAborted();
    const chunks = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
    const room = { stdout: maxOutputBytes, stderr: maxOutputBytes };
    let [timedOut, truncated] = [false, false];
    const child = this.start(spec, (stream, data) => {
      const kept = data.subarray(0, room[stream]);
      if (kept.length > 0) chunks[stream].push(kept);
      room[stream] -= kept.length;
      if (kept.length === data.length) return undefined;
      truncated = true;
      return spec.stopWhenFull && stream === "stdout" ? child.stop() : undefined;
    });
    void child.write(Buffer.from(stdin), true);
    const stop = () => void child.stop();
    const timeOut = () => {
      timedOut = true;
      stop();
    };
    const timer = timeoutMs && setTimeout(timeOut, Math.min(timeoutMs, MAX_TIMER_MS));
    signal?.addEventListener("abort", stop);
    try {
      await child.started;
      const exit = await child.exited;
      signal?.throwIfAborted();
      const [stdout, stderr] = [Buffer.concat(chunks.stdout), Buffer.concat(chunks.stderr)];
      return { ...exit, stdout, stderr, timedOut, truncated };
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
    }
  }

  async open(spec: ChildSpec): Promise<DuplexChild> {
    const wanted = { stdout: deferred(), stderr: deferred() };
    const readable = (stream: keyof typeof wanted) =>
      new Readable({ read: () => wanted[stream].resolve() });
    const outputs = { stdout: readable("stdout"), stderr: readable("stderr") };
    const child = this.start(spec, (stream, data) => {
      wanted[stream].resolve();
      wanted[stream] = deferred();
      return outputs[stream].push(data) ? undefined : wanted[stream].promise;
    });
    const stdin = new Writable({
      write: (data: Buffer, _encoding, done) => void child.write(data, false).then(() => done()),
      final: (done) => void child.write(Buffer.alloc(0), true).then(() => done()),
    });
    const exited = child.exited.then((exit) => {
      for (const output of Object.values(outputs)) output.push(null);
      return exit;
    });
    const stop = () => Promise.all([child.stop(), exited]).then(ignore);
    return { ...(await child.started), stdin, ...outputs, exited, stop };
  }

  private start(spec: ChildSpec, sink: Sink) {
    const { host } = this;
    const id = newId();
    const exit = deferred<ChildExit>();
    const { cwd, env } = spec;
    const launch =
      "script" in spec
        ? scriptLaunch(spec.script, env)
        : {
            argv: spec.argv,
            env,
            verbatim: spec.verbatim,
            ticket: spec.ticket,
            limits: spec.limits,
          };
    this.running.set(id, { sink, exit });
    const started = host.call("startChild", { id, cwd, ...launch });
    started.catch(() => this.running.delete(id));
    let stopping: Promise<void> | undefined;
    // If the host dies under one of these calls, the child's exit says so.
    return {
      started,
      exited: exit.promise,
      write: (data: Buffer, ends: boolean) => host.call("write", { id, ends }, data).catch(ignore),
      stop: () => (stopping ??= host.call("stopChild", { id }).catch(ignore)),
    };
  }

  private end(id: string, exit: ChildExit): void {
    this.running.get(id)?.exit.resolve(exit);
    this.running.delete(id);
    this.host.replaceIfOutdated();
  }
}
