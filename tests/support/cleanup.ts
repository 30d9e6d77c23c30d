const cleanups = [];

/** Runs after the current test, passed or failed, the last registered first. */
export const afterTest = (cleanup) => void cleanups.push(cleanup);

export async function runCleanups() {
  while (cleanups.length > 0) await cleanups.pop()();
}

export const mochaHooks = { afterEach: runCleanups };
