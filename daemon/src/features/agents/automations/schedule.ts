import { OrcaError, messageOf } from "#protocol";
import { automationMessages } from "#protocol/messages/daemon/automations";

/** When a schedule is next due after a time; undefined if never. */
export type NextRun = (schedule: { cron: string; timeZone?: string }) => number | undefined;

/** Loads the cron parser, which a daemon without automations never needs. */
export async function loadNextRun(): Promise<NextRun> {
  const { Cron } = await import("croner");
  return ({ cron, timeZone }) => {
    try {
      return new Cron(cron, { timezone: timeZone }).nextRun()?.getTime();
    } catch (error) {
      const cause = messageOf(error).replace(/^Cron\w+: /, "");
      throw new OrcaError(automationMessages.badSchedule({ cron, cause }));
    }
  };
}
