import { type McpServer, openInBrowser } from "#protocol";
import { heads } from "#protocol/messages/common/heads";
import { origins } from "#protocol/messages/common/states/origin";
import { serverStatuses } from "#protocol/messages/common/states/server";
import { texts } from "#protocol/messages/tui/extensions";
import { keyHints } from "#protocol/messages/tui/key-hints";
import type { Context, Extension } from "../app/extension.ts";
import { pick } from "../panels/picker.ts";
import { ask } from "../panels/prompt.ts";
import { view } from "../panels/viewer.ts";
import { type Line, bold, fields, indent, muted, span, wrap } from "../text/styled.ts";
import type { Color } from "../text/theme.ts";

const colors: Record<McpServer["status"], Color> = {
  connected: "success",
  connecting: "muted",
  stopped: "muted",
  disabled: "faint",
  "needs-login": "warning",
  failed: "danger",
};

const folderParamsOf = ({ app, sessionId }: Context) => ({ ...app.folderParams, sessionId });

/** It also starts the servers that are not running, so that they are ready for the first prompt. */
const list = (context: Context) =>
  context.client.request("mcp/list", { ...folderParamsOf(context), start: true });

const connect = (context: Context, name: string, restart = false) =>
  context.client.request("mcp/connect", { ...folderParamsOf(context), name, restart });

function summaryOf(server: McpServer, width: number): Line[] {
  const { target, transport, origin, error, tools, prompts, loggedIn, status } = server;
  const rows: [string, string][] = [
    [heads.problem(), error ?? ""],
    [heads.server(), target],
    [
      heads.from(),
      [origins[origin](), transport, ...(loggedIn ? [texts.loggedIn()] : [])].join(" · "),
    ],
    [
      heads.offers(),
      status === "connected"
        ? texts.serverOffers({ tools: tools.length, prompts: prompts.length })
        : "",
    ],
  ];
  return fields(
    rows.filter(([, value]) => value),
    width,
  );
}

function detailsOf(server: McpServer, width: number): Line[] {
  const entry = (name: string, text: string) => [
    ...wrap([bold(name)], width),
    ...indent(wrap([muted(text.trim().split("\n", 1)[0] ?? "")], width - 2), 2),
  ];
  return [
    ...summaryOf(server, width),
    [],
    ...server.tools.flatMap(({ name, description }) => entry(name, description)),
    ...server.skippedTools.flatMap(({ name, reason }) =>
      entry(name, texts.toolLeftOut({ reason })),
    ),
    ...server.prompts.flatMap((each) => entry(`/${each.command} ${each.usage}`, each.description)),
  ];
}

async function logIn(context: Context, name: string): Promise<void> {
  const { app, client } = context;
  const { loginId, url } = await client.request("mcp/login", { ...folderParamsOf(context), name });
  await openInBrowser(url, app.env ?? {});
  app.copy(url, texts.copiedLogin());
  const over = new AbortController();
  const finished = client.request("mcp/finishLogin", { loginId });
  const stopAsking = () => over.abort();
  void finished.then(stopAsking, stopAsking);
  const advice = `\n${texts.logInAdvice()}`;
  const redirectUrl = await ask(app, {
    title: texts.logInTitle({ name }),
    body: (width) => [...wrap([span(url)], width, "anywhere"), ...wrap([muted(advice)], width)],
    signal: over.signal,
  });
  if (redirectUrl) await client.request("mcp/finishLogin", { loginId, redirectUrl });
  else if (!over.signal.aborted) return;
  await finished;
  app.notify(texts.loggedInTo({ name }));
}

async function showServers(context: Context): Promise<void> {
  const { app, client } = context;
  let reload = () => {};
  const awaited = new Set<string>();
  const reloadOnceSettled = (name: string, restart = false) => {
    awaited.add(name);
    app.attempt(async () => {
      await connect(context, name, restart).finally(() => awaited.delete(name));
      reload();
    });
  };
  await pick<McpServer>(app, {
    title: texts.serversTitle(),
    async items() {
      const { servers, problems } = await list(context);
      if (problems.length > 0) app.notify(problems.join("\n"), "warning");
      for (const { name, status } of servers)
        if (status === "connecting" && !awaited.has(name)) reloadOnceSettled(name);
      return servers.map((each) =>
        awaited.has(each.name) ? { ...each, status: "connecting" } : each,
      );
    },
    row: ({ name, status }) => ({
      label: name,
      detail: [span(serverStatuses[status](), { color: colors[status] })],
    }),
    preview: summaryOf,
    actions: [
      {
        key: "enter",
        label: keyHints.tools(),
        run: (server) =>
          view(app, { title: server.name, content: (width) => detailsOf(server, width) }),
      },
      {
        key: "ctrl+r",
        label: keyHints.reconnect(),
        run: ({ name }) => reloadOnceSettled(name, true),
      },
      {
        key: "ctrl+l",
        label: keyHints.logIn(),
        when: ({ transport }) => transport !== "stdio",
        run: ({ name }) => logIn(context, name),
      },
      {
        key: "ctrl+x",
        label: keyHints.logOut(),
        when: ({ loggedIn }) => loggedIn,
        run: ({ name }) => client.request("mcp/logout", { ...folderParamsOf(context), name }),
      },
    ],
    empty: texts.noServers(),
    watch(again) {
      reload = again;
      return () => (reload = () => {});
    },
  });
}

export const mcp: Extension = {
  commands: { mcp: showServers },
  // A faulty configuration is reported by the first prompt.
  onOpen: (context) => list(context).catch(() => {}),
};
