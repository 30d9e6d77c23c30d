import { ago } from "#protocol";
import { command, count, json, toggle, words } from "../command.ts";
import { note, oneLine, print, printJson } from "../output.ts";

export const search = command({
  operands: { text: words("Words that one turn holds; the last may be a prefix") },
  flags: {
    json,
    here: toggle("Only the sessions of this workspace"),
    limit: count("limit", "At most this many sessions (20; up to 100)"),
  },
  async run({ text, json, here, limit }, context) {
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
