import type { PageState } from "#protocol/client/page";
import {
  type Client,
  Commands,
  ErrorCode,
  OrcaError,
  SessionView,
  type StoredEvent,
  type Tone,
  withSlashCommands,
} from "#protocol/core";
import { texts } from "#protocol/messages/app/shell";
import { noticeOf } from "#protocol/view/notices";
import type { Host } from "../host/host.ts";
import { Store, ask, attempt, choose, toast } from "../ui/index.ts";
import { eventCardOf } from "./cards.ts";
import type { App, Context, Feature } from "./feature.ts";
import { hrefOf, routeOf, sessionHref } from "./route.ts";
import { followOtherTabs, savedStore } from "./saved.ts";
import { OpenSession, type Remark } from "./session.ts";
import { madeBy, remember } from "./unused.ts";

export class PageApp implements App {
  /** A page has none. The daemon knows that of whoever made its link. */
  readonly env = undefined;
  readonly commands: Commands<Context>;
  readonly route = new Store(routeOf(location.hash));
  readonly reconnections = new Store(0);
  readonly choose = choose;
  readonly ask = ask;
  /** It stays open behind other screens, so going back to it costs nothing. */
  private opened: Context | undefined;
  private opening: { sessionId: string; done: Promise<Context> } | undefined;
  /** The session that this tab made last. If it is left unused, it need not wait for the daemon. */
  private madeId: string | undefined;

  constructor(
    readonly host: Host,
    readonly client: Client,
    readonly link: Store<PageState>,
    readonly features: Feature[],
  ) {
    this.commands = new Commands(features);
    followOtherTabs(host);
    addEventListener("hashchange", () => this.route.set(routeOf(location.hash)));
    client.onLinkChange(({ kind }) => {
      if (kind === "connected") this.reconnections.set(this.reconnections.value + 1);
    });
  }

  get context(): Context | undefined {
    const [screen, id] = this.route.value.path;
    return screen === "session" && id === this.opened?.sessionId ? this.opened : undefined;
  }

  /** Of the latest session. Its `cwd` is empty until there has been one. */
  get folderParams() {
    return { cwd: this.opened?.session.state.cwd ?? this.saved("cwd", "").value, env: this.env };
  }

  saved<Value>(key: string, initial: Value): Store<Value> {
    return savedStore(this.host.storage, key, initial);
  }

  go(href: string, { replace = false } = {}): void {
    if (href === location.hash) return;
    history[replace ? "replaceState" : "pushState"](null, "", href);
    this.route.set(routeOf(href));
  }

  notify(text: string, tone?: Tone): void {
    toast(text, tone);
  }

  waitFor<Value>(label: string, work: Promise<Value>): Promise<Value> {
    return work.finally(toast(label, "accent", true));
  }

  async attach(sessionId: string, warnings: string[] = []): Promise<void> {
    await this.openWith(sessionId, warnings);
    this.go(sessionHref(sessionId));
  }

  newSession(cwd?: string): Promise<void> {
    return Promise.resolve(this.go(hrefOf(["new"], { cwd })));
  }

  async create(cwd: string): Promise<Context> {
    const { sessionId, warnings } = await this.client.request("session/create", {
      cwd,
      env: this.env,
    });
    const context = await this.openWith(sessionId, warnings);
    this.madeId = sessionId;
    remember(this, [...madeBy(this), [sessionId, cwd]]);
    await this.client.persist("session/deleteIfUnused", { sessionId });
    return context;
  }

  open(sessionId: string): Promise<Context> {
    const { opening, opened } = this;
    const isLost = opened?.sessionId === sessionId && opened.session.loss.value;
    if (opening?.sessionId === sessionId && !isLost) return opening.done;
    const done: Promise<Context> = this.follow(sessionId).then(
      (context) => {
        // The user may have gone on to another meanwhile.
        if (this.opening?.done === done) this.adopt(context);
        else context.session.close();
        return context;
      },
      (error: unknown) => {
        if (this.opening?.done === done) this.opening = undefined;
        throw error;
      },
    );
    this.opening = { sessionId, done };
    return done;
  }

  async follow(sessionId: string): Promise<Context> {
    const { client, features } = this;
    const shows = (event: StoredEvent) => Boolean(eventCardOf(features, event) ?? noticeOf(event));
    const session: OpenSession = await SessionView.open<Remark, OpenSession>(
      client,
      sessionId,
      (snapshot) => new OpenSession(client, snapshot, shows),
      (error) => session.loss.set(error),
    );
    session.onEvent(({ type, payload }) => {
      if (type === "session.deleted")
        session.loss.set(new OrcaError(texts.deleted(), ErrorCode.notFound));
      if (type === "storage.failed") toast(payload.message, "danger");
    });
    return { app: this, client, session, sessionId };
  }

  private async openWith(sessionId: string, warnings: string[]): Promise<Context> {
    const context = await this.open(sessionId);
    for (const warning of warnings) context.session.remark(withSlashCommands(warning), "warning");
    return context;
  }

  private adopt(context: Context): void {
    const left = this.opened;
    this.opened = context;
    this.saved("cwd", "").set(context.session.state.cwd);
    left?.session.close();
    if (!left || left.sessionId === context.sessionId || left.session.loss.value) return;
    const { sessionId } = left;
    if (left.session.isUnused && sessionId === this.madeId)
      void attempt(() => this.client.request("session/delete", { sessionId }));
  }
}
