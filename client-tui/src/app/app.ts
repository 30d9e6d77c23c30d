import {
  type Choosing,
  type Client,
  Commands,
  type Environment,
  type LinkState,
  type Result,
  type SessionEvent,
  SessionView,
  inert,
  messageOf,
  withSlashCommands,
} from "#protocol";
import { texts } from "#protocol/messages/tui/screen";
import { Composer } from "../composer/composer.ts";
import type { Completer } from "../composer/menu.ts";
import type { TuiOptions } from "../options.ts";
import { choose } from "../panels/choice.ts";
import type { Panel } from "../panels/panel.ts";
import { type PromptOptions, ask } from "../panels/prompt.ts";
import { FullScreen } from "../terminal/full-screen.ts";
import { PlainLog } from "../terminal/plain.ts";
import { Terminal } from "../terminal/terminal.ts";
import { highlighter } from "../text/highlight.ts";
import { type Color, Theme } from "../text/theme.ts";
import { Cards } from "../transcript/cards.ts";
import { completerFor } from "./completions.ts";
import type { Context, Extension, Preferences } from "./extension.ts";
import { fullFrame, plainFrame } from "./frame.ts";
import { routeKey } from "./input.ts";
import { FramePacer } from "./pacer.ts";
import { Requests } from "./requests.ts";
import type { Screen } from "./screen.ts";
import { OpenSession } from "./session.ts";
import { windowTitle } from "./status.ts";

const TOAST_MS = 4000;
const SIGNAL_EXIT_CODES: Partial<Record<NodeJS.Signals, number>> = {
  SIGHUP: 129,
  SIGINT: 130,
  SIGQUIT: 131,
};

/** How the app ended. With an `error`, that is what the user is told. */
export interface Ending {
  code: number;
  error?: unknown;
}

/** One terminal's view of the daemon: a session, a composer and a stack of panels. */
export class TerminalApp implements Screen {
  readonly theme: Theme;
  readonly terminal: Terminal;
  readonly composer: Composer;
  readonly commands: Commands<Context>;
  readonly requests: Requests = new Requests(this);
  readonly panels: Panel[] = [];
  readonly ended: Promise<Ending>;
  readonly env: Environment | undefined;
  session: OpenSession | undefined;
  preferences: Preferences = { theme: "auto", vimMode: false, terminalNotifications: true };
  toast: { text: string; color: Color } | undefined;
  waitingFor: string | undefined;
  sendOnOpen: string | undefined;
  isConnected = true;
  lastKeyAt = Date.now();
  private end: (ending: Ending) => void = () => {};
  private readonly cards: Cards;
  private readonly pacer = new FramePacer(() => this.draw());
  /** Sessions that this terminal made. One that it leaves unused is deleted. */
  private readonly made = new Set<string>();

  constructor(
    readonly options: TuiOptions,
    readonly client: Client,
    readonly extensions: Extension[],
  ) {
    this.env = options.remote ? undefined : options.env;
    this.theme = new Theme(options.env);
    this.cards = new Cards(extensions);
    this.commands = new Commands(extensions);
    this.composer = new Composer(this);
    this.ended = new Promise((resolve) => (this.end = resolve));
    const isPlain = options.plain || options.env.TERM === "dumb";
    const display = isPlain
      ? new PlainLog()
      : new FullScreen(this.theme, options.install.packageRoot);
    this.terminal = new Terminal(display, options.env, {
      onKey: (key) => this.attempt(() => routeKey(this, key)),
      onStale: () => this.redraw(),
      onHangUp: (signal) => this.exit(SIGNAL_EXIT_CODES[signal] ?? 143),
    });
    highlighter.onLoad = () => this.redraw();
    client.onLinkChange((link) => this.onLinkChange(link));
  }

  get context(): Context | undefined {
    const { session, client } = this;
    return session && { app: this, client, session, sessionId: session.state.id };
  }

  get completer(): Completer | undefined {
    return this.context && completerFor(this.context);
  }

  get folderParams(): { cwd: string; env: Environment | undefined } {
    return { cwd: this.session?.state.cwd ?? this.options.cwd, env: this.env };
  }

  open(panel: Panel): void {
    this.panels.push(panel);
    this.redraw();
  }

  close(panel: Panel): void {
    if (!this.panels.includes(panel)) return;
    this.panels.splice(this.panels.indexOf(panel), 1);
    panel.onClose?.();
    this.redraw();
  }

  redraw(): void {
    this.pacer.request();
  }

  attempt(work: () => unknown): void {
    void (async () => work())()
      .catch((error: unknown) => this.notify(messageOf(error), "danger"))
      .finally(() => this.redraw());
    this.redraw();
  }

  /** A line above the composer. It goes at the next key or, unless it is a problem, soon. */
  notify(text: string, color: Color = "muted"): void {
    const toast = (this.toast = { text, color });
    this.redraw();
    if (color === "danger" || color === "warning") return;
    setTimeout(
      () => this.attempt(() => this.toast === toast && (this.toast = undefined)),
      TOAST_MS,
    ).unref();
  }

  async waitFor<Value>(label: string, work: Promise<Value>): Promise<Value> {
    this.waitingFor = label;
    this.redraw();
    try {
      return await work;
    } finally {
      if (this.waitingFor === label) this.waitingFor = undefined;
    }
  }

  choose<Value>(options: Choosing<Value>): Promise<Value | undefined> {
    return choose(this, options);
  }

  ask(options: PromptOptions): Promise<string | undefined> {
    return ask(this, options);
  }

  alert(message: string): void {
    if (this.preferences.terminalNotifications && !this.terminal.isFocused)
      this.terminal.alert(message);
  }

  copy(text: string, confirmation: string): void {
    this.terminal.copy(inert(text));
    this.notify(confirmation);
  }

  async readConfig(): Promise<Result<"config/read">> {
    const config = await this.client.persist("config/read", this.folderParams);
    this.preferences = config;
    this.theme.choice = config.theme;
    return config;
  }

  async setConfig(key: string, value: unknown): Promise<void> {
    await this.client.request("config/set", { ...this.folderParams, key, value });
  }

  async follow(sessionId: string): Promise<OpenSession> {
    const { client, cards, options } = this;
    const session = await SessionView.open(
      client,
      sessionId,
      (snapshot) => new OpenSession(client, snapshot, cards, options.install.build.version),
      (error) => this.fail(error),
    );
    session.onEvent((event) => (session === this.session ? this.onEvent(event) : this.redraw()));
    return session;
  }

  async attach(sessionId: string, warnings: string[] = []): Promise<void> {
    if (sessionId === this.session?.state.id) return;
    const session = await this.follow(sessionId);
    this.attempt(() => this.leaveSession());
    this.session = session;
    this.composer.switchTo(session.state);
    for (const warning of warnings) session.remark(withSlashCommands(warning), "warning");
    const { context } = this;
    for (const extension of this.extensions)
      this.attempt(() => context && extension.onOpen?.(context));
  }

  async newSession(cwd = this.folderParams.cwd): Promise<void> {
    const { sessionId, warnings } = await this.client.request("session/create", {
      ...this.options.settings,
      cwd,
      env: this.env,
    });
    this.made.add(sessionId);
    if (!this.session) this.composer.adoptDraft(sessionId, cwd);
    await this.attach(sessionId, warnings);
  }

  /** Detaches. Resolves to whether there is a session to come back to. */
  async leaveSession(): Promise<boolean> {
    const { session } = this;
    if (!session) return false;
    session.close();
    if (!this.made.has(session.state.id) || !session.isUnused) return true;
    await this.client.request("session/delete", { sessionId: session.state.id });
    return false;
  }

  exit(code = 0): void {
    this.end({ code });
  }

  fail(error: unknown): void {
    this.end({ code: 1, error });
  }

  private onEvent(event: SessionEvent): void {
    const { context } = this;
    this.redraw();
    try {
      if (context) for (const extension of this.extensions) extension.onEvent?.(context, event);
    } catch (error) {
      this.notify(messageOf(error), "danger");
    }
  }

  private onLinkChange(link: LinkState): void {
    this.isConnected = link.kind === "connected";
    if (link.kind === "lost") this.fail(link.error);
    else if (link.kind === "connected") this.notify(texts.reconnected());
    else this.notify(texts.reconnecting(), "warning");
  }

  private draw(): number | undefined {
    const { display, size, isActive } = this.terminal;
    if (!isActive) return undefined;
    const { rows, staleIn } =
      display instanceof PlainLog ? plainFrame(this, size, display) : fullFrame(this, size);
    display.paint(rows);
    const { session } = this;
    this.terminal.display.setTitle?.(windowTitle(session));
    if (session?.needsEarlier && !(display instanceof PlainLog)) {
      session.loadEarlier().then(
        () => this.redraw(),
        (error: unknown) => (this.toast = { text: messageOf(error), color: "danger" }),
      );
    }
    return staleIn;
  }
}
