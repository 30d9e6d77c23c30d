import type { Client, CommandSource, Commands, Result, SessionEvent, Shell } from "#protocol";
import type { Composer } from "../composer/composer.ts";
import type { TuiOptions } from "../options.ts";
import type { Panel, PanelHost } from "../panels/panel.ts";
import type { Key } from "../terminal/keys.ts";
import type { Terminal } from "../terminal/terminal.ts";
import type { Line } from "../text/styled.ts";
import type { CardSource } from "../transcript/cards.ts";
import type { OpenSession } from "./session.ts";

export type Preferences = Pick<
  Result<"config/read">,
  "theme" | "vimMode" | "terminalNotifications"
>;

/** What features may use of the terminal UI. */
export interface App extends Shell, PanelHost {
  readonly options: TuiOptions;
  readonly extensions: Extension[];
  readonly terminal: Terminal;
  readonly composer: Composer;
  readonly commands: Commands<Context>;
  readonly session: OpenSession | undefined;
  readonly context: Context | undefined;
  readonly preferences: Preferences;
  readonly waitingFor: string | undefined;
  readonly isConnected: boolean;
  lastKeyAt: number;
  /** Calls the user back, unless the terminal says that they are looking. */
  alert(message: string): void;
  copy(text: string, confirmation: string): void;
  readConfig(): Promise<Result<"config/read">>;
  /** Sets a key of the user's config.toml. */
  setConfig(key: string, value: unknown): Promise<void>;
  /** A session that is kept up to date until it is closed, whether or not it is the one on show. */
  follow(sessionId: string): Promise<OpenSession>;
  exit(code?: number): void;
}

/** The app, and the session that it shows. */
export interface Context {
  app: App;
  client: Client;
  session: OpenSession;
  sessionId: string;
}

interface KeyBinding {
  /** Names as in `Key`. The first is the one that help shows. */
  keys: string[];
  description: () => string;
  /** When this says no, the key goes to the composer. */
  when?(context: Context): boolean;
  run(context: Context): unknown;
}

/** A question that follows from the session's state, so every attached terminal asks it. */
export interface Request {
  id: string;
  /** For the notification. */
  summary: string;
  /** Typing dismisses it, in place of being ignored. */
  yieldsToTyping?: boolean;
  /** `answer` hides the panel. It comes back if `send` fails or returns `"askAgain"`. */
  panel(answer: (send: () => unknown) => void): Panel;
}

/** What a feature adds to the terminal UI. Each is one file in features/, listed in its index. */
export interface Extension extends CommandSource<Context>, CardSource {
  keys?: KeyBinding[];
  /** Sees a key or a paste that no binding took, before the composer. Returns whether it used it. */
  takeKey?(context: Context, key: Key): boolean;
  /** Live rows after the last item of the transcript. */
  tail?(context: Context, width: number): Line[];
  /** Rows above the composer. */
  dock?(context: Context, width: number): Line[];
  /** A part of the status bar. */
  status?(context: Context): Line | undefined;
  request?(context: Context): Request | undefined;
  /** A session is now on the screen. `context.session.closed` aborts when it no longer is. */
  onOpen?(context: Context): unknown;
  /** The user is back: the terminal has the focus again, or a key came after a long pause. */
  onReturn?(context: Context): void;
  onEvent?(context: Context, event: SessionEvent): void;
}
