// A client's umask travels in its environment, since the daemon has that of whoever started it.
import type { Environment } from "../wire/shapes.ts";

export const withOwnUmask = (env: Environment): Environment => ({
  ...env,
  ORCA_UMASK: process.umask().toString(8).padStart(3, "0"),
});

/** The mask that `env` asks for, if it is not this process's already. */
export function otherUmaskOf({ ORCA_UMASK: octal = "" }: Environment): number | undefined {
  if (!/^0?[0-7]{3}$/.test(octal)) return undefined;
  const mask = Number.parseInt(octal, 8);
  return mask === process.umask() ? undefined : mask;
}
