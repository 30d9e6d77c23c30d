// What the tests of commands share.
import { processesWithHome } from "./processes.ts";
import { call, lastTaskId, until } from "./script.ts";

/** A script that stays until the test writes the file `name`. */
export const awaitFile = (name) => `until [ -e ${name} ]; do sleep 0.05; done`;

/** A scripted call of a task tool, on the task that the last result named. */
export const onLastTask = (tool, args) => (request) => {
  const id = lastTaskId(request);
  return call(tool, { ...(tool === "task_wait" ? { task_ids: [id] } : { task_id: id }), ...args });
};

export const pidsOf = (world, pattern) =>
  processesWithHome(world.home)
    .filter(({ command }) => pattern.test(command))
    .map(({ pid }) => pid);

/** Waits until exactly `count` processes of the world match. */
export const untilRunning = (world, pattern, count) =>
  until(() => pidsOf(world, pattern).length === count, `${count} of ${pattern}`);
