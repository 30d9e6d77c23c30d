import { OrcaError, ago, oneLine } from "#protocol";
import { kinds } from "#protocol/messages/cli/kinds";
import { texts } from "#protocol/messages/cli/search";
import { command, count, json, toggle, words } from "../command.ts";
import { labelOf } from "../label.ts";
import { note, print, printJson } from "../output.ts";

const MAX_HITS = 100;

export const search = command({
  operands: { text: words(texts.textHelp) },
  flags: {
    json,
    here: toggle(texts.hereHelp),
    limit: count("limit", () => texts.limitHelp({ max: MAX_HITS })),
  },
  async run({ text, json, here, limit }, context) {
    if (limit !== undefined && (limit < 1 || limit > MAX_HITS))
      throw new OrcaError(texts.badLimit({ max: MAX_HITS }));
    const { hits } = await context.request("session/search", {
      query: text.join(" "),
      cwd: here ? context.cwd : undefined,
      limit,
    });
    if (json) return printJson(hits);
    if (hits.length === 0) return note(texts.noHits());
    const entries = hits.map(({ session: { id, title, cwd }, role, snippet, at }) =>
      [
        `${id}  ${oneLine(title)}`,
        `  ${oneLine(cwd)}, ${ago(at)}`,
        `  ${labelOf(kinds, role)}: ${oneLine(snippet)}`,
      ].join("\n"),
    );
    print(entries.join("\n\n"));
  },
});
