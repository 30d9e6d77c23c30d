import { resolve } from "node:path";
import { type Result, oneLine } from "#protocol";
import { command, json, word } from "../command.ts";
import { print, printJson } from "../output.ts";

const folder = word("By default, the working folder");

function report(trust: Result<"trust/get">, asJson: boolean | undefined): void {
  if (asJson) return printJson(trust);
  const { level, folder, decidedBy, offers, runs, confirmed } = trust;
  const isTrusted = level === "trusted";
  const through = decidedBy && decidedBy !== folder ? `, as ${decidedBy} is` : "";
  print(`${folder} is ${level === "unknown" ? "not trusted" : level}${through}.`);
  if (level === "unknown") print("Only its instructions, skills, and deny and ask rules load.");
  if (offers.length > 0) print(`Orca ${isTrusted ? "loads" : "skips"} its ${offers.join(", ")}.`);
  if (runs.length === 0) return;
  print(
    isTrusted && confirmed
      ? "These run outside the sandbox:"
      : "These would run outside the sandbox, once `orca trust add` confirms them:",
  );
  for (const line of runs) print(`  ${oneLine(line)}`);
}

/** Without a level, it only reports. */
const trustCommand = (level?: "trusted" | "untrusted") =>
  command({
    operands: { folder },
    flags: { json },
    async run({ folder = ".", json }, context) {
      const cwd = resolve(context.cwd, folder);
      report(
        await (level
          ? context.request("trust/set", { cwd, level })
          : context.request("trust/get", { cwd })),
        json,
      );
    },
  });

export const trust = command({
  flags: { json },
  run: async ({ json }, context) =>
    report(await context.request("trust/get", { cwd: context.cwd }), json),
  subcommands: [
    ["show [folder]", "Say whether a project's own files load, and which it has", trustCommand()],
    [
      "add [folder]",
      "Trust a project, and confirm its hooks and MCP servers",
      trustCommand("trusted"),
    ],
    [
      "remove [folder]",
      "Load nothing of a project's, even inside a trusted folder",
      trustCommand("untrusted"),
    ],
  ],
});
