import type { Panel } from "../panels/panel.ts";
import type { Color, Theme } from "../text/theme.ts";
import type { App } from "./extension.ts";
import type { Requests } from "./requests.ts";

/** The app, with the parts that only the drawing of frames and the routing of keys see. */
export interface Screen extends App {
  readonly theme: Theme;
  readonly requests: Requests;
  readonly panels: Panel[];
  toast: { text: string; color: Color } | undefined;
  /** The text on which Enter was pressed before the first session was open. */
  sendOnOpen: string | undefined;
}
