// The daemon's end of the task host: one connection, made again whenever the host is replaced.
import type { Environment } from "#protocol";
import { Listeners } from "../base/async.ts";
import { onOwnPortsChange, ownPorts } from "../base/own-ports.ts";
import type { Pass, NetworkPolicy } from "../sandbox/network/policy.ts";
import type { Handlers } from "./channel.ts";
import { type HostLink, type HostOptions, findHost, startHost } from "./host-link.ts";
import type { DaemonCalls, HostCalls, Welcome } from "./host-protocol.ts";
import { Jobs } from "./jobs.ts";

/** Begins the name under which the environment of one of the app's pages is kept. */
export const PAGE_PREFIX = "page ";

export class TaskHost {
  /** What the last daemon left running. Undefined when no host outlived it. */
  readonly inherited: Promise<Welcome | undefined>;
  /** The host has died, and all that it ran is in doubt. */
  readonly onLost = new Listeners<[]>();
  readonly jobs: Jobs;
  private readonly handlers: Handlers<DaemonCalls> = {
    jobChanged() {},
    childWrote() {},
    childExited() {},
  };
  private readonly environments = new Map<string, Environment>();
  private link: Promise<HostLink> | undefined;
  private current: HostLink | undefined;
  private isClosed = false;

  /** Starts the host at once, so that it boots while the daemon does. */
  constructor(private readonly options: HostOptions) {
    const found = findHost(options, this.handlers);
    this.inherited = found.then((link) => {
      const kept = Object.entries(link?.welcome.environments ?? {});
      for (const [sessionId, env] of kept) this.environments.set(sessionId, env);
      return link?.welcome;
    });
    this.jobs = new Jobs(this, options.home);
    void this.use(found.then((link) => link ?? startHost(options, this.handlers)));
    this.replaceIfOutdated();
    onOwnPortsChange.add(() => this.notify("reservePorts", [...ownPorts]));
  }

  serve(handlers: Partial<Handlers<DaemonCalls>>): void {
    Object.assign(this.handlers, handlers);
  }

  /** Calls reach the host in the order in which they were made. */
  async call<Name extends keyof HostCalls>(
    method: Name,
    params: HostCalls[Name]["params"],
    body?: Uint8Array,
  ): Promise<HostCalls[Name]["result"]> {
    const { channel } = await (this.link ?? this.use(startHost(this.options, this.handlers)));
    return channel.call(method, params, body);
  }

  /** For what needs no answer, and means nothing to a later host. */
  notify<Name extends keyof HostCalls>(method: Name, params: HostCalls[Name]["params"]): void {
    this.link?.then(
      ({ channel }) => channel.notify(method, params),
      () => {},
    );
  }

  /** None if the host cannot give one, as one from before an upgrade cannot while it is busy. */
  issuePass(networkPolicy: NetworkPolicy): Promise<Pass | undefined> {
    return this.call("issuePass", networkPolicy).catch(() => undefined);
  }

  keep(sessionId: string, env: Environment): Promise<void> {
    this.environments.set(sessionId, env);
    return this.call("keep", { sessionId, env });
  }

  release(sessionId: string): void {
    this.environments.delete(sessionId);
    this.notify("keep", { sessionId });
  }

  async kept(of: "sessions" | "pages" = "sessions"): Promise<Record<string, Environment>> {
    const all = Object.entries((await this.inherited)?.environments ?? {});
    return Object.fromEntries(
      all.filter(([id]) => id.startsWith(PAGE_PREFIX) === (of === "pages")),
    );
  }

  /** Call whenever the host may have become empty. */
  replaceIfOutdated(): void {
    const isCurrent = ({ welcome }: HostLink) => welcome.buildId === this.options.install.build.id;
    if (!this.link || this.isClosed || (this.current && isCurrent(this.current))) return;
    const replace = async (link: HostLink) => {
      if (isCurrent(link) || !(await link.channel.call("retire", null))) return link;
      this.current = undefined;
      await link.channel.closed;
      return startHost(this.options, this.handlers);
    };
    void this.use(this.link.then(replace));
  }

  /** A handover leaves the host and its jobs to the next daemon. Any other stop ends them. */
  async stop({ handover }: { handover: boolean }): Promise<void> {
    this.isClosed = true;
    const link = await this.link?.catch(() => undefined);
    this.link = new Promise(() => {});
    if (handover) return link?.channel.call("handOver", null);
    link?.channel.notify("shutDown", null);
    await link?.channel.closed;
  }

  private use(connecting: Promise<HostLink>): Promise<HostLink> {
    const link = connecting.then((connected) => {
      if (connected !== this.current) this.adopt(connected);
      return connected;
    });
    this.link = link;
    link.catch(() => this.link === link && (this.link = undefined));
    return link;
  }

  private adopt(link: HostLink): void {
    this.current = link;
    link.channel.notify("reservePorts", [...ownPorts]);
    for (const [sessionId, env] of this.environments)
      link.channel.notify("keep", { sessionId, env });
    void link.channel.closed.then(() => {
      if (this.current !== link || this.isClosed) return;
      this.current = this.link = undefined;
      if (this.environments.size > 0) void this.use(startHost(this.options, this.handlers));
      this.onLost.call();
    });
  }
}
