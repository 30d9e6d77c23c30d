// Carries out one order on the OS key store. A locked store blocks its caller until a person
// answers, so this is a process of its own, which the daemon can give up on. Keys go by pipe.
import { json } from "node:stream/consumers";
import { Entry } from "@napi-rs/keyring";
import { messageOf } from "#protocol/wire/errors";

export interface Order {
  home: string;
  /** Null removes the key. */
  write?: Record<string, string | null>;
  read?: string[];
}

export async function main(): Promise<void> {
  try {
    const { home, write = {}, read = [] } = (await json(process.stdin)) as Order;
    // Left to choose, the library falls back on the kernel's keyring, which a reboot empties.
    const entryOf = (variable: string) =>
      new Entry("Orca", `${variable} in ${home}`, { linux: { store: "secret-service" } });
    for (const [variable, key] of Object.entries(write)) {
      if (key === null) entryOf(variable).deleteCredential();
      else entryOf(variable).setPassword(key);
    }
    const keys = read.map((variable) => [variable, entryOf(variable).getPassword() ?? undefined]);
    process.stdout.write(JSON.stringify(Object.fromEntries(keys)));
  } catch (error) {
    process.stderr.write(messageOf(error));
    process.exitCode = 1;
  }
}
