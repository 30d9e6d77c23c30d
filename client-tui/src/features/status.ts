import { type Usage, cost, percent, plural, relativeTo, titleOf, tokens } from "#protocol";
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
    client.request("instructions/list", { ...app.site, sessionId: context.sessionId }),
    client.request("skills/list", app.site),
    client.request("doctor/run", app.site),
  ]);
  const sandbox = checks.find(({ name }) => name === "sandbox")?.detail ?? "none";
  const { id, cwd, settings, context: window, usage } = session.state;
  printFields(context, "Status", [
    ["Session", `${titleOf(session.state)}\n${id}`],
    ["Folder", `${shortPath(cwd)} (${config.trust === "unknown" ? "not trusted" : config.trust})`],
    ["Model", `${settings.model}, effort ${settings.effort}`],
    ["Mode", settings.mode],
    ["Sandbox", settings.mode === "full-auto" ? "off in full-auto" : sandbox],
    [
      "Instructions",
      [
        ...instructions.files.map(({ path }) => shortPath(relativeTo(cwd, path))),
        ...instructions.problems,
      ].join("\n") || "none",
    ],
    ["Skills", skills.flatMap(({ id, enabled }) => (enabled ? id : [])).join(", ") || "none"],
    [
      "Context",
      window ? `${tokens(window.usedTokens)} of ${tokens(window.limitTokens)} tokens` : "empty",
    ],
    ["Cost", cost(usage)],
    ["Daemon", `${daemon.version}, pid ${daemon.pid}${app.options.remote ? ", remote" : ""}`],
  ]);
}

function showCost(context: Context): void {
  const { usage, lastTurn } = context.session.state;
  printFields(context, "Cost of this session", [
    ["Total", cost(usage) + (usage.unpriced ? " (a model has no price in config.toml)" : "")],
    [
      "Input",
      `${tokens(usage.inputTokens)} tokens, ${percent(usage.cacheTokens, usage.inputTokens)} from the cache`,
    ],
    ["Output", `${tokens(usage.outputTokens)} tokens`],
    ...(lastTurn ? ([["Last turn", cost(lastTurn.usage)]] satisfies Pairs) : []),
  ]);
}

async function showUsage({ client, session, sessionId }: Context): Promise<void> {
  const { rows, total, today } = await client.request("usage/get", { sessionId });
  const cells = (...texts: string[]) => texts.map((text): Line => [span(text)]);
  const figures = (usage: Usage) => [
    tokens(usage.inputTokens),
    percent(usage.cacheTokens, usage.inputTokens),
    tokens(usage.outputTokens),
    cost(usage),
  ];
  const header = cells("Role", "Model", "Requests", "Input", "Cached", "Output", "Cost");
  const body = rows.map(({ role, model, requests, usage }) =>
    cells(role, model, String(requests), ...figures(usage)),
  );
  const sums: Pairs = [
    ["This session", cost(total)],
    ["All sessions today", cost(today)],
  ];
  const inWords: Pairs = rows.map(({ role, model, requests, usage }) => {
    const [input, cached, output, spent] = figures(usage);
    const counts = `${input} in (${cached} cached), ${output} out`;
    return [role, `${spent} · ${model}\n${plural(requests, "request")}\n${counts}`];
  });
  const alignments = header.map((_, at) => (at < 2 ? "left" : "right"));
  const byRole = (width: number) =>
    width < MIN_TABLE_WIDTH || body.length === 0
      ? fields(inWords, width)
      : table(header, body, width, alignments);
  session.print((layout) => [
    ...layout.heading([bold("Usage")], "accent", "◆"),
    ...indent(byRole(layout.width - 2)),
    ...indent(fields(sums, layout.width - 2)),
  ]);
}

export const status: Extension = {
  commands: { status: showStatus, cost: showCost, usage: showUsage },
};
