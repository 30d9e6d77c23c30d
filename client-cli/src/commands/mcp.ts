import { createInterface } from "node:readline";
import { type McpServer, OrcaError, messageOf, oneLine, openInBrowser } from "#protocol";
import { heads } from "#protocol/messages/cli/heads";
import { texts } from "#protocol/messages/cli/mcp";
import { states } from "#protocol/messages/cli/states";
import { heads as fieldNames } from "#protocol/messages/common/heads";
import { origins } from "#protocol/messages/common/states/origin";
import {
  type Help,
  command,
  count,
  group,
  json,
  requiredWord,
  text,
  toggle,
  word,
  words,
} from "../command.ts";
import { labelOf } from "../label.ts";
import { note, print, printJson, printListing, printTable, warn } from "../output.ts";

const name = requiredWord(texts.nameHelp);
const repeatable = (help: Help) => ({ ...text(help), array: true }) as const;

/** A malformed pair may be a secret, so the message does not repeat it. */
function pairsOf(given: string[] | undefined, separator: RegExp, advice: () => string) {
  const pairs = given?.map((pair) => {
    const found = separator.exec(pair);
    if (!found?.index) throw new OrcaError(advice());
    return [pair.slice(0, found.index), pair.slice(found.index + found[0].length)] as const;
  });
  return pairs && Object.fromEntries(pairs);
}

const add = command({
  operands: { name, command: words(texts.addCommandHelp) },
  flags: {
    json,
    env: { ...repeatable(texts.addEnvHelp), alias: "e" },
    url: text(texts.addUrlHelp),
    transport: { ...text(texts.addTransportHelp), choices: ["stdio", "http", "sse"] },
    header: { ...repeatable(texts.addHeaderHelp), alias: "H" },
    "bearer-token-env-var": text(texts.addBearerTokenEnvVarHelp),
    "client-id": text(texts.addClientIdHelp),
    "callback-port": count("callback-port", texts.addCallbackPortHelp),
  },
  async run(given, context) {
    const {
      name,
      url,
      transport,
      command: [command, ...args],
    } = given;
    if (!name.trim()) throw new OrcaError(texts.emptyName());
    if (command === undefined && url === undefined) throw new OrcaError(texts.needsTarget());
    if (command && /^https?:\/\//.test(command)) throw new OrcaError(texts.urlAsProgram());
    const remoteFlags = ["header", "bearer-token-env-var", "client-id", "callback-port"] as const;
    const misplaced = (url === undefined ? remoteFlags : (["env"] as const)).find(
      (flag) => given[flag] !== undefined,
    );
    if (misplaced)
      throw new OrcaError(
        url ? texts.onlyForProgram({ flag: misplaced }) : texts.onlyForUrl({ flag: misplaced }),
      );
    if (!/^[A-Za-z_]\w*$/.test(given["bearer-token-env-var"] ?? "_"))
      throw new OrcaError(texts.tokenAsVariable());
    const server = {
      name,
      transport,
      command,
      args: args.length > 0 ? args : undefined,
      env: pairsOf(given.env, /=/, texts.badVariable),
      url,
      headers: pairsOf(given.header, /\s*[:=]\s*/, texts.badHeader),
      bearer_token_env_var: given["bearer-token-env-var"],
      oauth_client_id: given["client-id"],
      oauth_callback_port: given["callback-port"],
    };
    await context.request("mcp/add", { server });
    if (given.json) return printJson({ added: name });
    note(/^[\w.-]+$/.test(name) ? texts.added({ name }) : texts.addedWithOddName({ name }));
  },
});

const list = command({
  flags: { json },
  async run({ json }, context) {
    const { servers, problems } = await context.request("mcp/list", context.folderParams);
    problems.forEach((problem) => warn(problem));
    printListing(servers, {
      json,
      empty: texts.listEmpty(),
      columns: [
        [heads.name(), ({ name }) => name],
        [heads.status(), ({ status }) => labelOf(states, status)],
        [
          heads.tools(),
          ({ status, tools }) => (status === "connected" ? String(tools.length) : "-"),
        ],
        [heads.from(), ({ origin }) => labelOf(origins, origin)],
        [heads.server(), ({ target }) => target],
      ],
    });
    for (const { name, error } of json ? [] : servers) if (error) warn(`${name}: ${error}`);
  },
});

function printServer(server: McpServer): void {
  const { name, origin, transport, target, status, error, tools, prompts, skippedTools } = server;
  const facts = [
    [texts.nameLabel(), `${name} (${labelOf(origins, origin)})`],
    [fieldNames.server(), `${target} (${transport})`],
    [texts.variablesLabel(), server.variables.join(", ")],
    [texts.headersLabel(), server.headers.join(", ")],
    [texts.loginLabel(), server.loggedIn ? texts.loginSaved() : ""],
    [fieldNames.status(), labelOf(states, status) + (error ? `: ${error}` : "")],
  ];
  printTable(facts.filter(([, value]) => value));
  const offers = [
    ...tools.map((tool) => [tool.name, oneLine(tool.description, 70)]),
    ...skippedTools.map((tool) => [tool.name, texts.leftOut({ reason: tool.reason })]),
    ...prompts.map((each) => [`/${each.command} ${each.usage}`, oneLine(each.description, 70)]),
  ];
  if (offers.length === 0) return;
  print("");
  printTable(offers);
}

const get = command({
  operands: { name },
  flags: { json, connect: toggle(texts.getConnectHelp) },
  async run({ name, json, connect }, context) {
    const { folderParams } = context;
    const server = connect
      ? await context.request("mcp/connect", { ...folderParams, name })
      : (await context.request("mcp/list", folderParams)).servers.find(
          (each) => each.name === name,
        );
    if (!server) throw new OrcaError(texts.noServer({ name }));
    (json ? printJson : printServer)(server);
    return connect && server.status !== "connected" ? 1 : 0;
  },
});

const remove = command({
  operands: { name },
  flags: { json },
  async run({ name, json }, context) {
    await context.request("mcp/remove", { name });
    if (json) return printJson({ removed: name });
    note(texts.removed({ name }));
  },
});

const switchTo = (enabled: boolean) =>
  command({
    operands: { name },
    flags: { json },
    async run({ name, json }, context) {
      await context.request("mcp/enable", { ...context.folderParams, name, enabled });
      if (json) return printJson({ name, enabled });
      note(enabled ? texts.enabled({ name }) : texts.disabled({ name }));
    },
  });

const login = command({
  operands: { name },
  async run({ name }, context) {
    const { loginId, url } = await context.request("mcp/login", { ...context.folderParams, name });
    note(texts.logInAt());
    print(url);
    note(texts.pasteAddress());
    await openInBrowser(url, context.env);
    let isOver = false;
    createInterface({ input: process.stdin }).on("line", (redirectUrl) => {
      if (!redirectUrl.trim()) return;
      context
        .request("mcp/finishLogin", { loginId, redirectUrl })
        .catch((error: unknown) => isOver || warn(messageOf(error)));
    });
    await context.request("mcp/finishLogin", { loginId }).finally(() => (isOver = true));
    note(texts.loggedIn({ name }));
  },
});

const logout = command({
  operands: { name },
  flags: { json },
  async run({ name, json }, context) {
    await context.request("mcp/logout", { ...context.folderParams, name });
    if (json) return printJson({ loggedOut: name });
    note(texts.loggedOut({ name }));
  },
});

const importServers = command({
  operands: { file: word(texts.importFileHelp) },
  flags: { json },
  async run({ file, json }, context) {
    const result = await context.request("mcp/import", { ...context.folderParams, path: file });
    if (json) return printJson(result);
    for (const reason of result.skipped) warn(texts.skipped({ reason }));
    const { added, path } = result;
    note(
      added.length > 0
        ? texts.imported({ names: added.join(", "), path })
        : texts.importedNone({ path }),
    );
  },
});

const serve = command({
  async run(_, context) {
    const { serveOnStdio } = await import("../mcp-server/server.ts");
    await serveOnStdio(context);
  },
});

export const mcp = group(list, [
  ["add <name> [command..]", texts.addSummary, add],
  ["list", texts.listSummary, list],
  ["get <name>", texts.getSummary, get],
  ["remove <name>", texts.removeSummary, remove],
  ["enable <name>", texts.enableSummary, switchTo(true)],
  ["disable <name>", texts.disableSummary, switchTo(false)],
  ["login <name>", texts.loginSummary, login],
  ["logout <name>", texts.logoutSummary, logout],
  ["import [file]", texts.importSummary, importServers],
  ["serve", texts.serveSummary, serve],
]);
