import { OrcaError, ago, oneLine } from "#protocol";
import { command, count, json, toggle, words } from "../command.ts";
import { note, print, printJson } from "../output.ts";

const MAX_HITS = 100;

export const search = command({
  operands: { text: words("Words that one turn holds; the last may be a prefix") },
  flags: {
    json,
    here: toggle("Only the sessions of this workspace"),
    limit: count("limit", `At most this many sessions (20; up to ${MAX_HITS})`),
  },
  async run({ text, json, here, limit }, context) {
    if (limit !== undefined && (limit < 1 || limit > MAX_HITS))
      throw new OrcaError(`--limit takes a number from 1 to ${MAX_HITS}.`);
    const { hits } = await context.request("session/search", {
      query: text.join(" "),
      cwd: here ? context.cwd : undefined,
      limit,
    });
    if (json) return printJson(hits);
    if (hits.length === 0) return note("No session has a turn with all of these words.");
    const entries = hits.map(({ session: { id, title, cwd }, role, snippet, at }) =>
      [
        `${id}  ${oneLine(title)}`,
        `  ${oneLine(cwd)}, ${ago(at)}`,
        `  ${role}: ${oneLine(snippet)}`,
      ].join("\n"),
    );
    print(entries.join("\n\n"));
  },
});
