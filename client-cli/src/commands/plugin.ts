import { resolve } from "node:path";
import { OrcaError, type Result, oneLine } from "#protocol";
import { command, json, requiredWord, text, toggle, word } from "../command.ts";
import { note, print, printJson, printListing, warn } from "../output.ts";
import { createPlugin } from "../plugin-template.ts";

const name = requiredWord("The plugin's name");

function report(lead: string, plugin: Result<"plugins/validate">, asJson?: boolean): void {
  if (asJson) return printJson(plugin);
  print(lead);
  for (const id of plugin.skills) print(`  skill       ${oneLine(id)}`);
  for (const server of plugin.mcpServers) print(`  MCP server  ${oneLine(server)}`);
  for (const { event, command } of plugin.hooks)
    print(`  hook        ${event}: ${oneLine(command)}`);
}

const init = command({
  operands: { folder: requiredWord("A new folder. Its name is the plugin's") },
  flags: {
    json,
    language: {
      ...text("The language of its hook and its MCP server"),
      alias: "lang",
      choices: ["typescript", "ts", "python", "py"],
    },
    typescript: { ...toggle("Short for --language typescript, the default"), alias: "ts" },
    python: { ...toggle("Short for --language python"), alias: "py" },
  },
  run({ folder, language, typescript, python, json }, context) {
    const isPython = python ?? language?.startsWith("py");
    if (isPython && (typescript ?? language?.startsWith("t")))
      throw new OrcaError("The flags ask for two languages. Give one.");
    const path = resolve(context.cwd, folder);
    createPlugin(context.install.packageRoot, path, isPython ? "python" : "typescript");
    if (json) return printJson({ path });
    print(`Created ${path}.`);
    note("To use it while you work on it, give that folder to `orca plugin install --link`.");
  },
});

const validate = command({
  operands: { folder: word("By default, the working folder") },
  flags: { json },
  async run({ folder = ".", json }, context) {
    const plugin = await context.request("plugins/validate", {
      path: resolve(context.cwd, folder),
    });
    report(`${plugin.name} is a valid plugin.`, plugin, json);
  },
});

const install = command({
  operands: { source: requiredWord("A folder, or the URL of a git repository") },
  flags: {
    json,
    link: toggle("Link to the folder, so that changes to it take effect"),
    force: toggle("Replace an installed plugin of the same name"),
  },
  async run({ source, link, force: replace, json }, context) {
    const params = { ...context.site, source, link, replace };
    const plugin = await context.request("plugins/install", params);
    report(`Installed ${plugin.name} in ${plugin.path}.`, plugin, json);
    if (plugin.hooks.length + plugin.mcpServers.length > 0)
      note("Its hooks and MCP servers run outside the sandbox.");
  },
});

const list = command({
  flags: { json },
  async run({ json }, context) {
    const { plugins, problems } = await context.request("plugins/list", context.site);
    problems.forEach(warn);
    printListing(plugins, {
      json,
      empty: "There are no plugins. `orca plugin install` adds one.",
      columns: {
        NAME: ({ name }) => name,
        FROM: ({ origin }) => origin,
        STATE: ({ enabled }) => (enabled ? "enabled" : "disabled"),
        DESCRIPTION: ({ description }) => oneLine(description, 100),
      },
    });
  },
});

const switchTo = (enabled: boolean) =>
  command({
    operands: { name },
    flags: { json },
    async run({ name, json }, context) {
      await context.request("plugins/enable", { ...context.site, name, enabled });
      if (json) return printJson({ name, enabled });
      note(`${enabled ? "Enabled" : "Disabled"} ${name}.`);
    },
  });

const uninstall = command({
  operands: { name },
  flags: { json, purge: toggle("Delete its data too") },
  async run({ name, purge, json }, context) {
    const { keptData } = await context.request("plugins/uninstall", { name, purge });
    if (json) return printJson({ removed: name, keptData });
    note(`Uninstalled ${name}.${keptData ? ` Its data stays in ${keptData}.` : ""}`);
  },
});

export const plugin = {
  ...list,
  subcommands: [
    ["init <folder>", "Start a plugin in TypeScript or Python", init],
    ["validate [folder]", "Check a plugin's files", validate],
    ["install <source>", "Install a plugin", install],
    ["list", "List this folder's plugins", list],
    ["enable <name>", "Switch a plugin on", switchTo(true)],
    ["disable <name>", "Switch a plugin off", switchTo(false)],
    ["uninstall <name>", "Remove a plugin", uninstall],
  ],
} satisfies typeof list;
