// What the task host holds, and how it serves the one daemon that is connected.
import { createHash, timingSafeEqual } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import type { Socket } from "node:net";
import type { Environment } from "#protocol";
import { homePaths } from "#protocol/node/home";
import { Broker } from "../../sandbox/broker/broker.ts";
import { Channel, type Handlers } from "../channel.ts";
import {
  type DaemonCalls,
  HOST_PROTOCOL_VERSION,
  type HostCalls,
  type JobSpec,
} from "../host-protocol.ts";
import { type Child, type DaemonChannel, startChild } from "./child.ts";
import { Job } from "./job.ts";
import { ProcessTree } from "./process-tree.ts";
import { type PtyProcess, loadPackagesFrom } from "./pty.ts";
import { DaemonRestarter } from "./daemon-restarter.ts";
import type { PidFiles } from "./pid-files.ts";

const HELLO_DEADLINE_MS = 30_000;
const MAX_HELLO_BYTES = 64 * 1024;

const digest = (text: string) => createHash("sha256").update(text).digest();

export class Host {
  private readonly jobs = new Map<string, Job>();
  private readonly children = new Map<string, Promise<Child>>();
  private readonly environments = new Map<string, Environment>();
  private readonly restarter = new DaemonRestarter(() => this.needsDaemon());
  private readonly broker;
  private daemon: DaemonChannel | undefined;
  private isHandingOver = false;
  private isEnding = false;

  constructor(
    private readonly home: string,
    private readonly buildId: string,
    private readonly pidFiles: PidFiles,
    private readonly exit: () => void,
  ) {
    this.broker = new Broker(home);
    setTimeout(() => this.exitIfUnused(), HELLO_DEADLINE_MS);
  }

  accept(socket: Socket): void {
    const deadline = setTimeout(() => socket.destroy(), HELLO_DEADLINE_MS);
    const channel: DaemonChannel = new Channel<DaemonCalls, HostCalls>(socket, {
      hello: ({ token, daemonArgv, daemonScript }) => {
        // Some sandboxes let a command reach this socket. None lets it read the token.
        const expected = readFileSync(homePaths(this.home).token, "utf8").trim();
        if (!timingSafeEqual(digest(token), digest(expected))) throw new Error("Wrong token.");
        if (this.isEnding) channel.close();
        clearTimeout(deadline);
        if (daemonScript) loadPackagesFrom(daemonScript);
        this.restarter.daemonScript = daemonScript;
        this.adopt(channel, daemonArgv);
        return {
          version: HOST_PROTOCOL_VERSION,
          buildId: this.buildId,
          startedAt: performance.timeOrigin,
          jobs: [...this.jobs.values()].map(({ state, label }) => ({ state, label })),
          environments: Object.fromEntries(this.environments),
        };
      },
    });
    channel.maxFrameBytes = MAX_HELLO_BYTES;
  }

  async shutDown(): Promise<void> {
    this.isEnding = true;
    await Promise.allSettled([
      ...[...this.jobs.values()].map((job) => job.stop()),
      this.stopChildren(),
    ]);
    this.exit();
  }

  private adopt(channel: DaemonChannel, daemonArgv: string[]): void {
    this.daemon?.close();
    void this.stopChildren();
    this.daemon = channel;
    this.isHandingOver = false;
    channel.maxFrameBytes = Infinity;
    channel.handlers = this.handlersFor(channel);
    void channel.closed.then(async () => {
      if (this.daemon !== channel) return;
      this.daemon = undefined;
      if (!existsSync(homePaths(this.home).token)) return this.shutDown();
      this.restarter.schedule(daemonArgv, { afterHandover: this.isHandingOver });
      await this.stopChildren();
      this.exitIfUnused();
    });
  }

  private handlersFor(daemon: DaemonChannel): Omit<Handlers<HostCalls>, "hello"> {
    const { jobs, children, environments, broker } = this;
    return {
      shutDown: () => this.shutDown(),
      retire: () => {
        if (jobs.size + children.size > 0) return false;
        this.isEnding = true;
        setImmediate(this.exit);
        return true;
      },
      handOver: () => void (this.isHandingOver = true),
      keep: ({ sessionId, env }) => {
        if (env) return void environments.set(sessionId, env);
        environments.delete(sessionId);
      },

      issuePass: (networkPolicy) => broker.issue(networkPolicy),
      reservePorts: (ports) => void (broker.daemonPorts = ports),

      startJob: async (spec) => {
        const job = jobs.get(spec.id) ?? this.startJob(spec);
        await job.started;
        return job.state;
      },
      type: ({ id, isPrivate }, keys) => this.ptyOf(id).type(keys, isPrivate),
      resize: ({ id, ...size }) => this.ptyOf(id).resize(size),
      screen: ({ id }) => this.ptyOf(id).screen(),
      listeners: ({ id }) => jobs.get(id)?.listeners() ?? [],
      stopJob: ({ id }) => jobs.get(id)?.stop(),
      forgetJob: ({ id, keepsOutput }) => {
        const job = jobs.get(id);
        jobs.delete(id);
        if (!keepsOutput) job?.removeOutput();
      },
      stopOrphans: ({ id, pid, alias }) => new ProcessTree(pid, [id, alias], 0).stop(),

      startChild: async ({ id, ...program }) => {
        broker.claim(program.ticket);
        const child = startChild(id, program, daemon);
        const forget = () => {
          children.delete(id);
          this.pidFiles.remove(id);
          broker.close(program.ticket);
        };
        children.set(id, child);
        const untilEnded = ({ pid, ended }: Child) => {
          this.pidFiles.enter(id, pid);
          return ended;
        };
        child.then(untilEnded).then(forget, forget);
        return { pid: (await child).pid };
      },
      write: async ({ id, ends }, data) => (await children.get(id))?.write(data, ends),
      stopChild: async ({ id }) => (await children.get(id))?.stop(),
    };
  }

  private startJob(spec: JobSpec): Job {
    this.pidFiles.enter(spec.id);
    const job = new Job(spec, this.home, (state) => {
      // The daemon must not take the host's own end for the command's.
      if (!this.isEnding) this.daemon?.notify("jobChanged", state);
      if (state.isOver) this.broker.close(spec.ticket);
    });
    this.jobs.set(spec.id, job);
    const ticket = this.broker.claim(spec.ticket);
    ticket?.onRefusal.add(() => job.update({ refused: ticket.refused }));
    const untilOver = () => {
      this.pidFiles.enter(spec.id, job.state.pid);
      return job.over.promise;
    };
    const forget = () => {
      this.jobs.delete(spec.id);
      this.broker.close(spec.ticket);
    };
    void job.started.then(untilOver, forget).then(() => this.pidFiles.remove(spec.id));
    return job;
  }

  private ptyOf(id: string): PtyProcess {
    const pty = this.jobs.get(id)?.pty;
    if (!pty) throw new Error(`${id} has no running terminal.`);
    return pty;
  }

  private stopChildren(): Promise<unknown> {
    return Promise.allSettled(
      [...this.children.values()].map(async (child) => (await child).stop()),
    );
  }

  /** An environment is kept for exactly the sessions that have work in flight, and the open pages. */
  private holdsWork(): boolean {
    return this.jobs.size + this.environments.size > 0;
  }

  private needsDaemon(): boolean {
    return !this.daemon && !this.isEnding && this.holdsWork();
  }

  private exitIfUnused(): void {
    if (!this.daemon && !this.holdsWork()) this.exit();
  }
}
