import type { Command } from "./script.ts";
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
