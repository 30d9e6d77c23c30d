// Settles the operations that a daemon left unfinished, before anything else changes their repository.
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { OrcaError } from "#protocol";
import { worktreeMessages } from "#protocol/messages/daemon/worktrees";
import { Listeners, oneAtATime } from "../../base/async.ts";
import type { Children } from "../../base/children.ts";
import { type Phrase, phraseOf } from "../../base/phrases.ts";
import { Git } from "../git.ts";
import { type Advance, settleAdvance } from "./advance.ts";
import { type Creation, settleCreation } from "./creation.ts";
import { type Intent, Operation, type Settle, abandonedFolders, storedIn } from "./operation.ts";
import { type Removal, settleRemoval } from "./removal.ts";

export interface OperationContext {
  children: Children;
  home: string;
}

/** The checkout of each operation that was found and settled, and what the user should know. */
export const onRecovered = new Listeners<[path: string, notice: Phrase | undefined]>();

async function settleFound(
  { children }: OperationContext,
  folder: string,
  commonDir: string,
): Promise<void> {
  const stored = storedIn<Advance | Creation | Removal>(folder);
  if (stored?.intent.commonDir !== commonDir) return;
  const { intent, env } = stored;
  const settle = <Own extends Intent>(own: Own, how: Settle<Own>) =>
    new Operation(folder, own, new Git(children, env, commonDir), true).settle(how);
  try {
    const notice = await (intent.kind === "advance"
      ? settle(intent, settleAdvance)
      : intent.kind === "creation"
        ? settle(intent, settleCreation)
        : settle(intent, settleRemoval));
    onRecovered.call(intent.path, notice);
  } catch (error) {
    throw new OrcaError(
      worktreeMessages.unsettled({ path: intent.path, cause: phraseOf(error), folder }),
    );
  }
}

/** One change at a time in a repository, and none while an earlier one is half done. */
export function exclusively<Value>(
  context: OperationContext,
  commonDir: string,
  work: () => Promise<Value>,
) {
  return oneAtATime(commonDir, async () => {
    for (const folder of abandonedFolders(context.home))
      await settleFound(context, folder, commonDir);
    return work();
  });
}

/** In one repository, or in all. One on a disk that is not mounted waits for a later call. */
export async function recover(context: OperationContext, only?: string): Promise<void> {
  const repositories = new Set<string>();
  for (const folder of abandonedFolders(context.home)) {
    const stored = storedIn<Intent>(folder);
    if (stored) repositories.add(stored.intent.commonDir);
    else await rm(folder, { recursive: true, force: true });
  }
  const due = [...repositories].filter((each) => each === (only ?? each) && existsSync(each));
  await Promise.all(due.map((commonDir) => exclusively(context, commonDir, async () => {})));
}
