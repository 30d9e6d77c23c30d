// A frozen home is text, so that it can be reviewed and moved: a line for each row or file.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { openDatabase } from "../../daemon/src/store/store.ts";

/** What differs between two worlds. A path inside a message stays, since digests cover messages. */
const placesOf = (w) => [
  ['"FROZEN-ROOT', `"${w.root}`],
  ["FROZEN-MODEL", w.model.url],
  ["FROZEN-PROJECT", createHash("sha256").update(w.cwd).digest("base64url").slice(0, 22)],
];

export const withoutPlaces = (w, text) =>
  placesOf(w).reduce((all, [mark, place]) => all.replaceAll(place, mark), text);

const withPlaces = (w, text) =>
  placesOf(w).reduce((all, [mark, place]) => all.replaceAll(mark, place), text);

export const frozenHome = (version) => fileURLToPath(new URL(`${version}.jsonl`, import.meta.url));

/** Gives a world the home that this version of the format was frozen with. */
export async function thaw(w, version) {
  const text = withPlaces(w, readFileSync(frozenHome(version), "utf8"));
  mkdirSync(join(w.orcaHome, "store"));
  const database = openDatabase(join(w.orcaHome, "store/orca.mdb"));
  for (const line of text.trimEnd().split("\n")) {
    const { key, value, file, base64 } = JSON.parse(line);
    if (file) w.write(join(w.orcaHome, file), Buffer.from(base64, "base64"));
    else void database.put(key, value);
  }
  await database.close();
}
