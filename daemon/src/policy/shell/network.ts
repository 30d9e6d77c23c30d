import type { Command, Script } from "./script.ts";
import { programOf } from "./words.ts";

const transferProgram = /^(curl|wget|https?|xh|nc|ncat|netcat|socat|ftp|sftp|scp)$/;
const thisMachine =
  /^(https?:\/\/)?(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(:(\d+|\$[^@]+))?([/?]|$)/;
const anyHost = /^\w+:\/\/|^[\w.-]+\.[a-z]{2,}[:/]/i;

/** Whether it is a program for sending data, and not plainly aimed at this machine alone. */
export function reachesOtherHosts({ words }: Command): boolean {
  if (!transferProgram.test(programOf(words))) return false;
  const hosts = words.filter(({ text }) => thisMachine.test(text) || anyHost.test(text));
  return hosts.length === 0 || !hosts.every(({ text }) => thisMachine.test(text));
}

/** The URLs that such programs in it go to, or nothing if its text leaves any doubt. */
export function transferTargets({ commands }: Script): string[] | undefined {
  const targets = commands.filter(reachesOtherHosts).map(({ words }) => {
    const hosts = words.filter(({ text }) => anyHost.test(text)).map(({ text }) => text);
    const isClear =
      words.every(({ kind }) => kind !== "computed") &&
      hosts.every((text) => /^https?:/.test(text));
    return isClear ? hosts : [];
  });
  return targets.every((hosts) => hosts.length > 0) ? targets.flat() : undefined;
}
