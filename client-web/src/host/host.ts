import type { PageState } from "#protocol/client/page";
import type { Client } from "#protocol/core";

export interface Notice {
  /** The same in every tab, so that one of them shows it. */
  id: string;
  title: string;
  body: string;
  /** Where a click leads. */
  href: string;
  /** Where it can be seen in the app. It is not shown to a user who is looking at one of them. */
  places: string[];
}

/** The desktop's notifications. */
export interface Notifier {
  readonly state: "on" | "off" | "blocked";
  /** Turning them on may ask for permission, so call it only on a gesture of the user's. */
  turn(isOn: boolean): Promise<void>;
  /** The place that this page shows now. */
  setPlace(place: string): void;
  /** Shows it until `withdrawn` aborts. */
  show(notice: Notice, withdrawn: AbortSignal): Promise<void>;
}

/** All that the page needs of what it runs in: a browser, or an editor's panel. */
export interface Host {
  /** Resolves once it is connected. The client then reconnects by itself. */
  connect(onState: (state: PageState) => void): Promise<Client>;
  /** Outlives the page. */
  storage: Pick<Storage, "getItem" | "setItem" | "removeItem">;
  /** Calls `listener` when another page changes a key of `storage`. Null is for all keys. */
  onStorageChange(listener: (key: string | null) => void): void;
  /** The host sets the colours, so the page offers no choice of theme. */
  ownsTheme: boolean;
  /** Only for an address that the user has clicked. */
  openLink(url: string): void;
  copy(text: string): Promise<void>;
  saveFile(name: string, content: Blob): void;
  reload(): void;
  /** How many things wait for the user, shown outside the page. */
  showCount(count: number): void;
  /** The same one each time. Undefined where there can be no notifications. */
  notifier(): Promise<Notifier | undefined>;
}
