// Edits as a patch that `git apply` takes, forwards and in reverse.
import { isAbsolute } from "node:path";
import type { Edit } from "#protocol";
import { undoMessages } from "#protocol/messages/daemon/undo";
import { encodingOf } from "../../../base/encoding.ts";
import type { Phrase } from "../../../base/phrases.ts";
import { mayHoldSecrets } from "../../../policy/secret-files.ts";
import type { Secrets } from "../../../policy/secrets.ts";
import { binaryPatch, objectHashOf } from "./binary-patch.ts";
import type { Blobs } from "./blobs.ts";
import { compare, piecesOf, verbatim } from "./hunks.ts";
import { bytesOf } from "./lines.ts";
import { contentsOf, headerOf, readableText } from "./patch.ts";
import { maskBytes, mayCarrySecret } from "./secret-bytes.ts";
import { gitModeOf, isLink } from "./versions.ts";

/** Bytes of the patch, or a warning about it. */
export type PatchPart = Buffer | Phrase;

export class GitPatch {
  constructor(
    private readonly workspace: string,
    private readonly blobs: Blobs,
    private readonly secrets: Secrets,
  ) {}

  /** `edit` must not be of a folder. */
  async *partsOf(edit: Edit): AsyncGenerator<PatchPart> {
    const { path, before, after } = edit;
    if (isAbsolute(path) || /(^|\/)\.git(\/|$)/i.test(path))
      return yield* this.leftOut(edit, undoMessages.outsideTree());
    const changesKind = before && after && isLink(before) !== isLink(after);
    if (before && after && before.digest === after.digest && !changesKind) {
      if (gitModeOf(before) === gitModeOf(after)) return yield* this.comment(edit);
      return yield Buffer.from(headerOf(edit, gitModeOf).title);
    }
    const { from, to, missing } = await contentsOf(edit, this.blobs, this.secrets);
    if (!from) return yield* this.leftOut(edit, missing);
    // To git, UTF-16 is binary.
    const isText = [from, to].every((bytes) => encodingOf(bytes) === "utf-8");
    const steps = changesKind
      ? [
          { edit: { path, before }, from, to: Buffer.alloc(0) },
          { edit: { path, after }, from: Buffer.alloc(0), to },
        ]
      : [{ edit, from, to }];
    const comparisons = [];
    for (const step of steps)
      comparisons.push(isText ? await compare(step.from, step.to) : undefined);
    if (!comparisons.every(Boolean) && (await this.mayLeak(path, [from, to])))
      return yield* this.leftOut(edit, undoMessages.unmaskableSecret());

    for (const [index, step] of steps.entries()) {
      const { title, names } = headerOf(step.edit, gitModeOf);
      const comparison = comparisons[index];
      yield Buffer.from(comparison?.hunks.length ? title + names : title);
      if (comparison) yield* this.masked(path, piecesOf(comparison, verbatim));
      else {
        const { before: old, after: now }: Edit = step.edit;
        yield* binaryPatch(old && step.from, now && step.to, objectHashOf(this.workspace));
      }
    }
  }

  private async mayLeak(path: string, versions: Buffer[]): Promise<boolean> {
    if (mayHoldSecrets(path)) return true;
    for (const bytes of versions) if (await mayCarrySecret(bytes, this.secrets)) return true;
    return false;
  }

  private async *masked(path: string, pieces: AsyncIterable<string>): AsyncGenerator<PatchPart> {
    let hasMask = false;
    for await (const piece of pieces) {
      const bytes = bytesOf([piece]);
      const shown = maskBytes(bytes, this.secrets);
      hasMask ||= shown !== bytes;
      yield shown;
    }
    if (hasMask) yield undoMessages.maskedInPatch({ path });
  }

  private async *leftOut(edit: Edit, reason: Phrase): AsyncGenerator<PatchPart> {
    yield undoMessages.onlyAComment({ path: edit.path, reason });
    yield* this.comment(edit);
  }

  /** Git skips these lines, so the rest still applies, and a reader still sees the change. */
  private async *comment(edit: Edit): AsyncGenerator<PatchPart> {
    for await (const piece of readableText(edit, this.blobs, this.secrets))
      yield Buffer.from(piece.replaceAll(/[^\n]*\n/g, "# $&"));
  }
}
