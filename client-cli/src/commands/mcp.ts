import { createInterface } from "node:readline";
import { type McpServer, OrcaError, messageOf, oneLine, openInBrowser } from "#protocol";
import {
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
import { note, print, printJson, printListing, printTable, warn } from "../output.ts";

const name = requiredWord("The server's name");
const repeatable = (describe: string) => ({ ...text(describe), array: true }) as const;

/** A malformed pair may be a secret, so the message does not repeat it. */
function pairsOf(given: string[] | undefined, separator: RegExp, usage: string) {
  const pairs = given?.map((pair) => {
    const found = separator.exec(pair);
    if (!found?.index) throw new OrcaError(`Write ${usage}.`);
    return [pair.slice(0, found.index), pair.slice(found.index + found[0].length)] as const;
  });
  return pairs && Object.fromEntries(pairs);
}

const add = command({
  operands: { name, command: words("After --, the program and its arguments") },
  flags: {
    json,
    env: { ...repeatable("A variable for the program, as NAME=VALUE"), alias: "e" },
    url: text("The address of a remote server"),
    transport: { ...text("How to reach it"), choices: ["stdio", "http", "sse"] },
    header: { ...repeatable('A header, as "Name: value"'), alias: "H" },
    "bearer-token-env-var": text("The variable that holds its token"),
    "client-id": text("An OAuth client id, where the server does not register clients"),
    "callback-port": count("callback-port", "The local port that the OAuth login returns to"),
  },
  async run(given, context) {
    const {
      name,
      url,
      transport,
      command: [command, ...args],
    } = given;
    if (!name.trim()) throw new OrcaError("The server's name is empty.");
    if (command === undefined && url === undefined)
      throw new OrcaError("Give a program after --, or a --url.");
    if (command && /^https?:\/\//.test(command)) throw new OrcaError("Give a URL with --url.");
    const remoteFlags = ["header", "bearer-token-env-var", "client-id", "callback-port"] as const;
    const misplaced = (url === undefined ? remoteFlags : (["env"] as const)).find(
      (flag) => given[flag] !== undefined,
    );
    if (misplaced)
      throw new OrcaError(`--${misplaced} is for a server with ${url ? "a program" : "a --url"}.`);
    if (!/^[A-Za-z_]\w*$/.test(given["bearer-token-env-var"] ?? "_"))
      throw new OrcaError("--bearer-token-env-var takes the name of a variable, not the token.");
    const server = {
      name,
      transport,
      command,
      args: args.length > 0 ? args : undefined,
      env: pairsOf(given.env, /=/, "-e NAME=VALUE"),
      url,
      headers: pairsOf(given.header, /\s*[:=]\s*/, '--header "Name: value"'),
      bearer_token_env_var: given["bearer-token-env-var"],
      oauth_client_id: given["client-id"],
      oauth_callback_port: given["callback-port"],
    };
    await context.request("mcp/add", { server });
    if (given.json) return printJson({ added: name });
    note(
      `Added ${name}. To try it: orca mcp get ${/^[\w.-]+$/.test(name) ? name : "NAME"} --connect`,
    );
  },
});

const list = command({
  flags: { json },
  async run({ json }, context) {
    const { servers, problems } = await context.request("mcp/list", context.site);
    problems.forEach((problem) => warn(problem));
    printListing(servers, {
      json,
      empty: "There are no MCP servers here. See `orca mcp add --help`.",
      columns: {
        NAME: ({ name }) => name,
        STATUS: ({ status }) => status,
        TOOLS: ({ status, tools }) => (status === "connected" ? String(tools.length) : "-"),
        FROM: ({ origin }) => origin,
        SERVER: ({ target }) => target,
      },
    });
    for (const { name, error } of json ? [] : servers) if (error) warn(`${name}: ${error}`);
  },
});

function printServer(server: McpServer): void {
  const { name, origin, transport, target, status, error, tools, prompts, skippedTools } = server;
  const facts = {
    Name: `${name} (${origin})`,
    Server: `${target} (${transport})`,
    Variables: server.variables.join(", "),
    Headers: server.headers.join(", "),
    Login: server.loggedIn ? "saved" : "",
    Status: error ? `${status}: ${error}` : status,
  };
  printTable(Object.entries(facts).filter(([, value]) => value));
  const offers = [
    ...tools.map((tool) => [tool.name, oneLine(tool.description, 70)]),
    ...skippedTools.map((tool) => [tool.name, `Left out: ${tool.reason}`]),
    ...prompts.map((each) => [`/${each.command} ${each.usage}`, oneLine(each.description, 70)]),
  ];
  if (offers.length === 0) return;
  print("");
  printTable(offers);
}

const get = command({
  operands: { name },
  flags: { json, connect: toggle("Connect first, and exit 1 if that fails") },
  async run({ name, json, connect }, context) {
    const { site } = context;
    const server = connect
      ? await context.request("mcp/connect", { ...site, name })
      : (await context.request("mcp/list", site)).servers.find((each) => each.name === name);
    if (!server) throw new OrcaError(`There is no MCP server named "${name}" here.`);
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
    note(`Removed ${name}.`);
  },
});

const login = command({
  operands: { name },
  async run({ name }, context) {
    const { loginId, url } = await context.request("mcp/login", { ...context.site, name });
    note("Log in at this address:");
    print(url);
    note("If the browser is on another machine, paste here the address that it ends up at.");
    await openInBrowser(url, context.env);
    let isOver = false;
    createInterface({ input: process.stdin }).on("line", (redirectUrl) => {
      if (!redirectUrl.trim()) return;
      context
        .request("mcp/finishLogin", { loginId, redirectUrl })
        .catch((error: unknown) => isOver || warn(messageOf(error)));
    });
    await context.request("mcp/finishLogin", { loginId }).finally(() => (isOver = true));
    note(`Logged in to ${name}.`);
  },
});

const logout = command({
  operands: { name },
  flags: { json },
  async run({ name, json }, context) {
    await context.request("mcp/logout", { ...context.site, name });
    if (json) return printJson({ loggedOut: name });
    note(`Logged out of ${name}.`);
  },
});

const importServers = command({
  operands: { file: word("A JSON file with `mcpServers`; by default ~/.claude.json") },
  flags: { json },
  async run({ file, json }, context) {
    const result = await context.request("mcp/import", { ...context.site, path: file });
    if (json) return printJson(result);
    for (const reason of result.skipped) warn(`skipped ${reason}`);
    note(`Added ${result.added.join(", ") || "no server"} from ${result.path}.`);
  },
});

const serve = command({
  async run(_, context) {
    const { serveOnStdio } = await import("../mcp-server/server.ts");
    await serveOnStdio(context);
  },
});

export const mcp = group(list, [
  ["add <name> [command..]", "Add a server to your config", add],
  ["list", "List this folder's servers, without starting any", list],
  ["get <name>", "Show a server, with its tools and prompts", get],
  ["remove <name>", "Remove a server from your config", remove],
  ["login <name>", "Log in to a server with OAuth", login],
  ["logout <name>", "Forget a server's login", logout],
  ["import [file]", "Copy the servers of Claude Code's config", importServers],
  ["serve", "Offer Orca itself as an MCP server, on stdio", serve],
]);
