import { type Result, messageOf } from "#protocol";
import { command, json } from "../command.ts";
import type { Context } from "../context.ts";
import { printJson, printTable } from "../output.ts";

type Check = Result<"doctor/run">["checks"][number];

async function askDaemon(context: Context): Promise<Check[]> {
  try {
    const { pid, socket } = await context.request("daemon/status", {});
    const { checks } = await context.request("doctor/run", context.site);
    return [{ name: "daemon", status: "ok", detail: `pid ${pid} at ${socket}` }, ...checks];
  } catch (error) {
    return [
      {
        name: "daemon",
        status: "failed",
        detail: messageOf(error),
        fix: "The other checks need it. `orca daemon` shows why it stops.",
      },
    ];
  }
}

export const doctor = command({
  flags: { json },
  async run({ json }, context) {
    const detail = `${context.install.build.version} on Node ${process.versions.node}, ${process.platform} ${process.arch}`;
    const checks: Check[] = [{ name: "orca", status: "ok", detail }, ...(await askDaemon(context))];
    const ok = checks.every(({ status }) => status !== "failed");
    if (json) printJson({ ok, checks });
    else
      printTable(
        checks.flatMap(({ status, name, detail, fix }) => [
          [status, name, detail],
          ...(fix ? [["", "", fix]] : []),
        ]),
      );
    return ok ? 0 : 1;
  },
});
