import { userInfo } from "node:os";
import { type Environment, OrcaError } from "#protocol";
import { serverMessages } from "#protocol/messages/daemon/server";
import type { Children } from "../base/children.ts";

const DEADLINE_MS = 10_000;
/** Parts the variables from whatever the user's profile prints. */
const MARK = "ORCA_LOGIN_ENVIRONMENT";

/** What the user would have after logging in to this machine. A changed profile needs no restart. */
export async function loginEnvironment(children: Children, own: Environment): Promise<Environment> {
  if (process.platform === "win32") return own;
  const { shell: given, homedir } = userInfo();
  const shell = given || "/bin/sh";
  const { stdout } = await children.run({
    argv: [shell, "-l", "-c", `echo ${MARK}; /usr/bin/env -0`],
    cwd: own.HOME ?? homedir,
    env: { ...own, SHELL: shell },
    timeoutMs: DEADLINE_MS,
  });
  const listing = stdout.toString().split(`${MARK}\n`)[1];
  if (!listing) {
    throw new OrcaError(serverMessages.loginShellFailed({ shell, seconds: DEADLINE_MS / 1000 }));
  }
  const variables = listing.matchAll(/([^=\0]+)=([^\0]*)\0/g);
  return Object.fromEntries([...variables].map(([, name = "", value = ""]) => [name, value]));
}
