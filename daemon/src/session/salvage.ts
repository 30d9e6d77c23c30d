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
    await sessions.get(id).stop("The store was damaged.");
  const notice =
    `Orca's store was damaged. Sessions saved whole: ${whole}; in part: ${shortened}. ` +
    `The damaged file is kept as ${damagedFile}.`;
  runtime.log.error(notice);
  runtime.notices.push(notice);
}
