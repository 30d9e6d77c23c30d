import type { CallItem, Client, CommandSource, Payload, SessionEvent, StoredType } from "#protocol";
import type { MaybePromise, Panel } from "../panels/panel.ts";
import type { Key } from "../terminal/keys.ts";
import type { Line } from "../text/styled.ts";
import type { CardLayout } from "../transcript/card.ts";
import type { App } from "./app.ts";
import type { OpenSession } from "./session.ts";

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
  description: string;
  /** When this says no, the key goes to the composer. */
  when?(context: Context): boolean;
  run(context: Context): unknown;
}

export interface Completion {
  /** Replaces the word being typed, trigger included. */
  text: string;
  label?: string;
  detail?: string;
}

interface CompletionSource {
  trigger: "@" | "$";
  /** `query` is what follows the trigger. */
  complete(context: Context, query: string): MaybePromise<Completion[]>;
}

/** A question that follows from the session's state, so every attached terminal asks it. */
export interface Request {
  id: string;
  /** For the notification. */
  summary: string;
  /** Typing dismisses it, in place of being ignored. */
  yieldsToTyping?: boolean;
  /** `answer` hides the panel. It comes back if `send` fails or returns `"ask again"`. */
  panel(answer: (send: () => unknown) => void): Panel;
}

/** What a feature adds to the terminal UI. Each is one file in features/, listed in its index. */
export interface Extension extends CommandSource<Context> {
  keys?: KeyBinding[];
  /** Sees a key or a paste that no binding took, before the composer. Returns whether it used it. */
  takeKey?(context: Context, key: Key): boolean;
  completions?: CompletionSource[];
  /** How stored events look in the transcript. No rows, no card. */
  eventCards?: { [Type in StoredType]?: (payload: Payload<Type>, layout: CardLayout) => Line[] };
  /** By tool name. Undefined leaves the call to the usual card. */
  callCards?: Record<string, (call: CallItem, layout: CardLayout) => Line[] | undefined>;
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
