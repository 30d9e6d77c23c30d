// The names under which a server's tools and prompts appear. Every provider accepts them.
import { createHash } from "node:crypto";

const MAX_NAME_LENGTH = 64;
const MAX_SERVER_LENGTH = 40;

const safe = (text: string) => text.replaceAll(/[^A-Za-z0-9_-]/gu, "_");

function withDigest(text: string, original: string, maxLength: number): string {
  const digest = createHash("sha256").update(original).digest("hex").slice(0, 8);
  return `${text.slice(0, maxLength - digest.length - 1)}-${digest}`;
}

/** `mcp__SERVER__`. Rules take the server to end at `__`, so its own name may not hold that. */
export function prefixOf(server: string): string {
  const name = safe(server).replaceAll(/_+/g, "_").replace(/_$/, "");
  const fits = name !== "" && name.length <= MAX_SERVER_LENGTH;
  return `mcp__${fits ? name : withDigest(name, server, MAX_SERVER_LENGTH)}__`;
}

/** Gives each item its full name. That does not depend on the order of the list. */
export function withFullNames<Item extends { name: string }>(
  server: string,
  items: Item[],
): (Item & { fullName: string })[] {
  const prefix = prefixOf(server);
  const uses = new Map<string, number>();
  for (const { name } of items) uses.set(safe(name), (uses.get(safe(name)) ?? 0) + 1);
  return items.map((item) => {
    const short = safe(item.name);
    const clashes = short !== item.name && uses.get(short) !== 1;
    const fits = !clashes && prefix.length + short.length <= MAX_NAME_LENGTH;
    const tail = fits ? short : withDigest(short, item.name, MAX_NAME_LENGTH - prefix.length);
    return { ...item, fullName: prefix + tail };
  });
}
