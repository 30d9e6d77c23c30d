// What the parts of the review panel share.
import { type DiffScope, type FileDiff, keep, revert } from "#protocol/core";
import type { Context } from "../app/index.ts";
import { tellOf } from "./take-back.ts";

export interface Reviewing {
  context: Context;
  of: DiffScope;
  layout: "unified" | "split";
  /** Every file as the daemon listed it. */
  listed: FileDiff[];
}

/** Keeps or reverts a hunk, a file or all, and only as they are on the screen. */
export async function decide(
  { context, listed }: Reviewing,
  verdict: "keep" | "revert",
  file?: FileDiff,
  hunkId?: string,
): Promise<void> {
  const { path, movedFrom } = file ?? {};
  const revisions = listed
    .filter((each) => !file || each.path === path || each.path === movedFrom)
    .map(({ revision }) => revision);
  const part = { path, movedFrom, hunkId, revisions };
  if (verdict === "keep") await keep(context, part);
  else tellOf(context, await revert(context, part));
}

export const readSides = ({ context: { app, client, sessionId }, of }: Reviewing, file: FileDiff) =>
  client.persist("changes/read", { sessionId, env: app.env, of, path: file.path });
