import type { DiffScope } from "#protocol/core";
import type { Context } from "../app/index.ts";
import { toast } from "../ui/index.ts";

/** The changes, whole at any size, as a file that `git apply` takes. */
export async function savePatch({ app, client, sessionId }: Context, of: DiffScope): Promise<void> {
  const [parts, warnings]: [BlobPart[], string[]] = [[], []];
  let cursor: string | undefined;
  do {
    const page = await client.request("changes/patch", { sessionId, env: app.env, of, cursor });
    const raw = atob(page.data);
    parts.push(new Uint8Array(raw.length).map((_, index) => raw.charCodeAt(index)));
    warnings.push(...page.warnings);
    cursor = page.nextCursor;
  } while (cursor);
  app.host.saveFile(`${sessionId}.patch`, new Blob(parts, { type: "text/x-diff" }));
  if (warnings.length > 0) toast(warnings.join("\n"), "warning", true);
}
