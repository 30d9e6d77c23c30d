import type { App, Context } from "./feature.ts";
import { type Route, sessionHref } from "./route.ts";

export const panelsOf = ({ features }: App) =>
  features
    .flatMap(({ panels = {} }) => Object.entries(panels))
    .map(([name, panel]) => ({ name, ...panel }))
    .sort((a, b) => a.order - b.order);

export const openPanelName = ({ route }: App): string | undefined => route.value.path[2];

/** Without a name, it closes the panel. */
export const showPanel = ({ app, sessionId }: Context, name?: string, query?: Route["query"]) =>
  app.go(sessionHref(sessionId, name, query));

export const togglePanel = (context: Context, name: string) =>
  showPanel(context, openPanelName(context.app) === name ? undefined : name);
