import { type Result, messageOf } from "#protocol";
import { texts } from "#protocol/messages/cli/doctor";
import { states } from "#protocol/messages/cli/states";
import { command, json } from "../command.ts";
import type { Context } from "../context.ts";
import { labelOf } from "../label.ts";
import { printJson, printTable } from "../output.ts";

type Check = Result<"doctor/run">["checks"][number];

async function askDaemon(context: Context): Promise<Check[]> {
  try {
    const { pid, socket } = await context.request("daemon/status", {});
    const { checks } = await context.request("doctor/run", context.folderParams);
    return [{ name: "daemon", status: "ok", detail: texts.daemon({ pid, socket }) }, ...checks];
  } catch (error) {
    return [
      {
        name: "daemon",
        status: "failed",
        detail: messageOf(error),
        fix: texts.daemonFix(),
      },
    ];
  }
}

export const doctor = command({
  flags: { json },
  async run({ json }, context) {
    const detail = texts.install({
      version: context.install.build.version,
      node: process.versions.node,
      platform: process.platform,
      arch: process.arch,
    });
    const checks: Check[] = [{ name: "orca", status: "ok", detail }, ...(await askDaemon(context))];
    const ok = checks.every(({ status }) => status !== "failed");
    if (json) printJson({ ok, checks });
    else
      printTable(
        checks.flatMap(({ status, name, detail, fix }) => [
          [labelOf(states, status), name, detail],
          ...(fix ? [["", "", fix]] : []),
        ]),
      );
    return ok ? 0 : 1;
  },
});
