import type { Edit, FileDiff, Params } from "#protocol";
import { englishOf, isPhrase } from "../../../base/phrases.ts";
import type { MethodHandlers, Peer } from "../../../session/feature.ts";
import type { SessionScope } from "../../../turn/turn.ts";
import { diffsOf, patchOf } from "./diff.ts";
import type { PatchPart } from "./git-patch.ts";
import { Pages } from "./pages.ts";
import { sidesOf } from "./sides.ts";

const PATCH_PAGE_BYTES = 2 * 2 ** 20;
const DIFF_PAGE_LENGTH = 8 * 2 ** 20;

/** The changes that a request is about. `scope` is of a root session. */
type Select = (
  params: Params<"changes/diff">,
  peer: Peer,
) => Promise<{ scope: SessionScope; edits: Edit[]; uncovered: string[]; ignored?: string[] }>;

/** One line of a file may be longer than a frame. */
async function* inSlices(parts: AsyncIterable<PatchPart>): AsyncGenerator<PatchPart> {
  for await (const part of parts) {
    if (isPhrase(part)) yield part;
    else
      for (let start = 0; start < part.length; start += PATCH_PAGE_BYTES)
        yield part.subarray(start, start + PATCH_PAGE_BYTES);
  }
}

export function diffMethods(select: Select): MethodHandlers {
  const diffs = new Pages<FileDiff>(DIFF_PAGE_LENGTH, (file) => JSON.stringify(file).length);
  const patches = new Pages<PatchPart>(
    PATCH_PAGE_BYTES,
    (part) => (isPhrase(part) ? englishOf(part) : part).length,
  );

  async function pageOf<Item>(
    pages: Pages<Item>,
    params: Params<"changes/diff">,
    peer: Peer,
    itemsOf: (scope: SessionScope, edits: Edit[]) => AsyncIterator<Item>,
  ) {
    if (params.cursor) return { ...(await pages.next(peer, params.cursor)), uncovered: [] };
    const { scope, edits, ...unshown } = await select(params, peer);
    return { ...(await pages.first(peer, itemsOf(scope, edits))), ...unshown };
  }

  return {
    async "changes/diff"({ path, countsOnly, ...params }, peer) {
      const { items, ...rest } = await pageOf(diffs, params, peer, (scope, edits) =>
        diffsOf(scope, path ? edits.filter((edit) => edit.path === path) : edits, { countsOnly }),
      );
      return { files: items, ...rest };
    },

    "changes/read": async (params, peer) => sidesOf(params.path, await select(params, peer)),

    async "changes/patch"({ readable = false, ...params }, peer) {
      const { items, ...rest } = await pageOf(patches, params, peer, (scope, edits) =>
        inSlices(patchOf(scope, edits, { readable })),
      );
      const bytes = Buffer.concat(items.filter((item) => Buffer.isBuffer(item)));
      const warnings = items.filter(isPhrase);
      return { data: bytes.toString("base64"), warnings, ...rest };
    },
  };
}
