import { type Usage, cost, percent, relativeTo, titleOf, tokens } from "#protocol";
import { amounts } from "#protocol/messages/common/amounts";
import { heads } from "#protocol/messages/common/heads";
import { trustLevels } from "#protocol/messages/common/states/trust";
import { texts } from "#protocol/messages/tui/status";
import type { Context, Extension } from "../app/extension.ts";
import { shortPath } from "../text/short-path.ts";
import { type Line, bold, fields, indent, span } from "../text/styled.ts";
import { table } from "../text/table.ts";

const MIN_TABLE_WIDTH = 76;

type Pairs = [label: string, value: string | Line][];

function printFields({ session }: Context, title: string, pairs: Pairs): void {
  session.print((layout) => [
    ...layout.heading([bold(title)], "accent", "◆"),
    ...indent(fields(pairs, layout.width - 2)),
  ]);
}

async function showStatus(context: Context): Promise<void> {
  const { app, client, session } = context;
  const [{ daemon }, config, instructions, { skills }, { checks }] = await Promise.all([
    client.hello(),
    app.readConfig(),
    client.request("instructions/list", { ...app.folderParams, sessionId: context.sessionId }),
    client.request("skills/list", app.folderParams),
    client.request("doctor/run", app.folderParams),
  ]);
  const sandbox = checks.find(({ name }) => name === "sandbox")?.detail ?? texts.none();
  const { id, cwd, settings, context: window, usage } = session.state;
  printFields(context, heads.status(), [
    [heads.session(), `${titleOf(session.state)}\n${id}`],
    [heads.folder(), `${shortPath(cwd)} (${trustLevels[config.trust]()})`],
    [heads.model(), texts.model({ model: settings.model, effort: settings.effort })],
    [heads.mode(), settings.mode],
    [heads.sandbox(), settings.mode === "full-auto" ? texts.sandboxOff() : sandbox],
    [
      heads.instructions(),
      [
        ...instructions.files.map(({ path }) => shortPath(relativeTo(cwd, path))),
        ...instructions.problems,
      ].join("\n") || texts.none(),
    ],
    [
      heads.skills(),
      skills.flatMap(({ id, enabled }) => (enabled ? id : [])).join(", ") || texts.none(),
    ],
    [
      heads.context(),
      window
        ? amounts.tokensOf({ used: tokens(window.usedTokens), limit: tokens(window.limitTokens) })
        : texts.emptyContext(),
    ],
    [heads.cost(), cost(usage)],
    [
      heads.daemon(),
      (app.options.remote ? texts.remoteDaemon : texts.daemon)({
        version: daemon.version,
        pid: daemon.pid,
      }),
    ],
  ]);
}

function showCost(context: Context): void {
  const { usage, lastTurn } = context.session.state;
  printFields(context, texts.costTitle(), [
    [heads.total(), usage.unpriced ? texts.unpriced({ cost: cost(usage) }) : cost(usage)],
    [
      heads.input(),
      texts.input({
        count: tokens(usage.inputTokens),
        percent: percent(usage.cacheTokens, usage.inputTokens),
      }),
    ],
    [heads.output(), amounts.tokens({ count: tokens(usage.outputTokens) })],
    ...(lastTurn ? ([[heads.lastTurn(), cost(lastTurn.usage)]] satisfies Pairs) : []),
  ]);
}

async function showUsage({ client, session, sessionId }: Context): Promise<void> {
  const { rows, total, today } = await client.request("usage/get", { sessionId });
  const cells = (...row: string[]) => row.map((text): Line => [span(text)]);
  const figures = (usage: Usage) => [
    tokens(usage.inputTokens),
    percent(usage.cacheTokens, usage.inputTokens),
    tokens(usage.outputTokens),
    cost(usage),
  ];
  const header = cells(
    heads.role(),
    heads.model(),
    heads.requests(),
    heads.input(),
    heads.cached(),
    heads.output(),
    heads.cost(),
  );
  const body = rows.map(({ role, model, requests, usage }) =>
    cells(role, model, String(requests), ...figures(usage)),
  );
  const sums: Pairs = [
    [heads.thisSession(), cost(total)],
    [heads.allSessionsToday(), cost(today)],
  ];
  const inWords: Pairs = rows.map(({ role, model, requests, usage }) => {
    const [input = "", cached = "", output = "", spent] = figures(usage);
    const counts = texts.counts({ input, cached, output });
    return [role, `${spent} · ${model}\n${texts.requests({ count: requests })}\n${counts}`];
  });
  const alignments = header.map((_, at) => (at < 2 ? "left" : "right"));
  const byRole = (width: number) =>
    width < MIN_TABLE_WIDTH || body.length === 0
      ? fields(inWords, width)
      : table(header, body, width, alignments);
  session.print((layout) => [
    ...layout.heading([bold(texts.usageTitle())], "accent", "◆"),
    ...indent(byRole(layout.width - 2)),
    ...indent(fields(sums, layout.width - 2)),
  ]);
}

export const status: Extension = {
  commands: { status: showStatus, cost: showCost, usage: showUsage },
};
