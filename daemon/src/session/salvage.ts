import { storageMessages } from "#protocol/messages/daemon/storage";
import { turnMessages } from "#protocol/messages/daemon/turns";
import type { Runtime } from "./runtime.ts";
import type { Sessions } from "./sessions.ts";

/**
 * Makes a salvaged store consistent. Open turns are ended rather than carried on,
 * because the record of a call that already ran may be among what was lost.
 */
export async function settleSalvage(
  sessions: Sessions,
  runtime: Runtime,
  damagedFile: string,
): Promise<void> {
  const { whole, shortened } = sessions.journals.rebuild();
  await runtime.store.committedOrFailed();
  for (const { id } of sessions.journals.busySessions())
    await sessions.get(id).stop(turnMessages.storeDamaged());
  const notice = storageMessages.salvaged({ whole, shortened, damagedFile });
  runtime.log.error(notice.text);
  runtime.notices.push(notice);
}
