import { resolve } from "node:path";
import { OrcaError, type Result, oneLine } from "#protocol";
import { heads } from "#protocol/messages/cli/heads";
import { texts } from "#protocol/messages/cli/plugin";
import { states } from "#protocol/messages/cli/states";
import { origins } from "#protocol/messages/common/states/origin";
import { command, json, requiredWord, text, toggle, word } from "../command.ts";
import { labelOf } from "../label.ts";
import { note, print, printJson, printListing, warn } from "../output.ts";
import { createPlugin } from "../plugin-template.ts";

const name = requiredWord(texts.nameHelp);

function report(lead: string, plugin: Result<"plugins/validate">, asJson?: boolean): void {
  if (asJson) return printJson(plugin);
  print(lead);
  const parts = [
    ...plugin.skills.map((id) => [texts.skill(), id] as const),
    ...plugin.mcpServers.map((server) => [texts.mcpServer(), server] as const),
    ...plugin.hooks.map(({ event, command }) => [texts.hook(), `${event}: ${command}`] as const),
  ];
  for (const [kind, part] of parts) print(`  ${kind.padEnd(10)}  ${oneLine(part)}`);
}

const init = command({
  operands: { folder: requiredWord(texts.initFolderHelp) },
  flags: {
    json,
    language: {
      ...text(texts.initLanguageHelp),
      alias: "lang",
      choices: ["typescript", "ts", "python", "py"],
    },
    typescript: { ...toggle(texts.initTypescriptHelp), alias: "ts" },
    python: { ...toggle(texts.initPythonHelp), alias: "py" },
  },
  run({ folder, language, typescript, python, json }, context) {
    const isPython = python ?? language?.startsWith("py");
    if (isPython && (typescript ?? language?.startsWith("t")))
      throw new OrcaError(texts.twoLanguages());
    const path = resolve(context.cwd, folder);
    createPlugin(context.install.packageRoot, path, isPython ? "python" : "typescript");
    if (json) return printJson({ path });
    print(texts.created({ path }));
    note(texts.linkAdvice());
  },
});

const validate = command({
  operands: { folder: word(texts.validateFolderHelp) },
  flags: { json },
  async run({ folder = ".", json }, context) {
    const plugin = await context.request("plugins/validate", {
      path: resolve(context.cwd, folder),
    });
    report(texts.valid({ name: plugin.name }), plugin, json);
  },
});

const install = command({
  operands: { source: requiredWord(texts.installSourceHelp) },
  flags: {
    json,
    link: toggle(texts.installLinkHelp),
    force: toggle(texts.installForceHelp),
  },
  async run({ source, link, force: replace, json }, context) {
    const params = { ...context.folderParams, source, link, replace };
    const plugin = await context.request("plugins/install", params);
    report(texts.installed({ name: plugin.name, path: plugin.path }), plugin, json);
    if (plugin.hooks.length + plugin.mcpServers.length > 0) note(texts.unsandboxed());
  },
});

const list = command({
  flags: { json },
  async run({ json }, context) {
    const { plugins, problems } = await context.request("plugins/list", context.folderParams);
    problems.forEach(warn);
    printListing(plugins, {
      json,
      empty: texts.listEmpty(),
      columns: [
        [heads.name(), ({ name }) => name],
        [heads.from(), ({ origin }) => labelOf(origins, origin)],
        [heads.state(), ({ enabled }) => (enabled ? states.enabled() : states.disabled())],
        [heads.description(), ({ description }) => oneLine(description, 100)],
      ],
    });
  },
});

const switchTo = (enabled: boolean) =>
  command({
    operands: { name },
    flags: { json },
    async run({ name, json }, context) {
      await context.request("plugins/enable", { ...context.folderParams, name, enabled });
      if (json) return printJson({ name, enabled });
      note(enabled ? texts.enabled({ name }) : texts.disabled({ name }));
    },
  });

const uninstall = command({
  operands: { name },
  flags: { json, purge: toggle(texts.uninstallPurgeHelp) },
  async run({ name, purge, json }, context) {
    const { keptData } = await context.request("plugins/uninstall", { name, purge });
    if (json) return printJson({ removed: name, keptData });
    note(
      keptData
        ? texts.uninstalledKeepingData({ name, path: keptData })
        : texts.uninstalled({ name }),
    );
  },
});

export const plugin = {
  ...list,
  subcommands: [
    ["init <folder>", texts.initSummary, init],
    ["validate [folder]", texts.validateSummary, validate],
    ["install <source>", texts.installSummary, install],
    ["list", texts.listSummary, list],
    ["enable <name>", texts.enableSummary, switchTo(true)],
    ["disable <name>", texts.disableSummary, switchTo(false)],
    ["uninstall <name>", texts.uninstallSummary, uninstall],
  ],
} satisfies typeof list;
