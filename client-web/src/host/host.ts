import type { PageState } from "#protocol/client/page";
import type { Client } from "#protocol/core";

/** All that the page needs of what it runs in: a browser, or an editor's panel. */
export interface Host {
  /** Resolves once it is connected. The client then reconnects by itself. */
  connect(onState: (state: PageState) => void): Promise<Client>;
  /** Outlives the page. */
  storage: Pick<Storage, "getItem" | "setItem" | "removeItem">;
  /** The host sets the colours, so the page offers no choice of theme. */
  ownsTheme: boolean;
  /** Only for an address that the user has clicked. */
  openLink(url: string): void;
  copy(text: string): Promise<void>;
  saveFile(name: string, content: Blob): void;
  reload(): void;
}
