// What a feature may bring to the page, and what the page gives it.
import type { ComponentChildren, ComponentType } from "preact";
import type { PageState } from "#protocol/client/page";
import type {
  ActionContext,
  CallItem,
  CommandSource,
  Commands,
  Payload,
  Shell,
  StoredType,
} from "#protocol/core";
import type { Host } from "../host/host.ts";
import type { IconName, Store } from "../ui/index.ts";
import type { Route } from "./route.ts";
import type { OpenSession } from "./session.ts";

export interface App extends Shell {
  readonly host: Host;
  readonly features: Feature[];
  readonly commands: Commands<Context>;
  readonly route: Store<Route>;
  readonly link: Store<PageState>;
  /** Rises with each reconnection. What is not followed may have changed meanwhile. */
  readonly reconnections: Store<number>;
  /** The session on the screen, if there is one. */
  readonly context: Context | undefined;
  /** `replace` leaves no entry in the history. */
  go(href: string, options?: { replace?: boolean }): void;
  /** Makes a session the page's own, without going to it. */
  open(sessionId: string): Promise<Context>;
  /** Makes and opens a session. It is deleted again if the user leaves it unused, or closes the tab. */
  create(cwd: string): Promise<Context>;
  /** One more session to show, such as a subagent's. Close its `session` when done. */
  follow(sessionId: string): Promise<Context>;
  /** A choice of the user's that outlives the page. One key is one store, in every tab. */
  saved<Value>(key: string, initial: Value): Store<Value>;
}

export interface Context extends ActionContext {
  app: App;
  session: OpenSession;
}

/** A row of the command palette. */
export interface Action {
  label: string;
  detail?: string;
  icon?: IconName;
  /** Its heading in the palette. "Actions" by default. */
  group?: string;
  /** Such as "mod+shift+o". It works everywhere, so it needs `mod`. */
  shortcut?: string;
  run(): unknown;
}

/** Beside a session, at `#/session/ID/NAME`. It gets a tab, a button and a row in the palette. */
export interface Panel {
  title: () => string;
  icon: IconName;
  /** Lower comes first. */
  order: number;
  shortcut?: string;
  View: ComponentType;
}

/** The places that features fill. Those from `header` on are inside a session. */
export type SlotName =
  /** Rows under "New session", each a `ListRow`. */
  | "navigation"
  /** The sidebar's scrolling middle. */
  | "sidebar"
  /** Buttons at the sidebar's foot. */
  | "sidebarFoot"
  /** In the session's header, before the panels' buttons. */
  | "header"
  /** Between the transcript and the composer. */
  | "dock";

export interface Feature extends CommandSource<Context> {
  /** By the first part of the route. */
  screens?: Record<string, ComponentType>;
  panels?: Record<string, Panel>;
  slots?: { [Name in SlotName]?: ComponentType };
  /** Asked afresh each time, so it gives only what can be done now. */
  actions?(app: App): Action[];
  /** For the session on the screen. They are also the menu in its header. */
  sessionActions?(context: Context): Action[];
  /** How stored events look in the transcript. Undefined leaves one to the core's notice, if any. */
  eventCards?: { [Type in StoredType]?: (payload: Payload<Type>) => ComponentChildren };
  /** By tool name. Undefined leaves the call to another feature or the usual card, and null hides it. */
  callCards?: Record<string, (call: CallItem) => ComponentChildren>;
  /** Once, when the page has first connected. */
  onStart?(app: App): unknown;
}
