import { readFile } from "node:fs/promises";
import Type from "typebox";
import { count, optional, text } from "#protocol/wire/schema";
import { decodeText } from "../../../base/text.ts";
import { ToolError } from "../../../base/tool-error.ts";
import { defineTool } from "../../../tools/tool.ts";
import { outlineJob } from "../../../workspace/edit-jobs.ts";
import { requireRegularFile, statIfAny } from "../../../workspace/file.ts";
import { outlinedExtensions } from "../../../workspace/outline.ts";
import { authorisedPath, pathIntent } from "./paths.ts";
import { missingFile } from "./intended-path.ts";
import { MAX_PAGE_BYTES } from "./read-text.ts";

const MAX_MEGABYTES = 1;

export const outlineTool = defineTool({
  name: "code_outline",
  description: "List a source file's classes and functions with their lines, to read only a part.",
  parameters: Type.Object({ path: text(), offset: optional(count("First line, from 1")) }),
  concurrent: true,
  intent: ({ path }, turn) => pathIntent("read", turn, path),
  async run(call) {
    const [path, name] = [authorisedPath(call), call.intent.target];
    const stats = await statIfAny(path);
    if (!stats) throw missingFile(call.turn, path);
    requireRegularFile(name, stats);
    if (stats.size > MAX_MEGABYTES * 2 ** 20)
      throw new ToolError(`${name} is over the limit of ${MAX_MEGABYTES} MiB. Use grep.`);
    // Masked first, since a long signature is cut.
    const source = call.turn.secrets.mask(decodeText(await readFile(path)));
    const outline = await outlineJob(call.turn.signal, path, source);
    if (!outline) {
      const known = outlinedExtensions().join(", ");
      throw new ToolError(`${name} is in no language that has an outline (${known}). Use grep.`);
    }

    const lines = outline.hasErrors ? ["[Parts of it did not parse, so some may be missing.]"] : [];
    let bytes = 0;
    for (const { firstLine, lastLine, depth, signature } of outline.definitions) {
      if (firstLine < (call.args.offset ?? 0)) continue;
      const line = `${"  ".repeat(depth)}${firstLine}-${lastLine} ${signature}`;
      bytes += Buffer.byteLength(line) + 1;
      if (bytes > MAX_PAGE_BYTES)
        return {
          output: [...lines, `[Go on with offset=${firstLine}.]`].join("\n"),
          truncated: true,
        };
      lines.push(line);
    }
    return { output: lines.join("\n") || `No class or function was found in ${name}.` };
  },
});
