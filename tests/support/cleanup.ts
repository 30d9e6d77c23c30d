const cleanups = [];
const fileCleanups = [];
let test;

/** Mocha's record of the test that runs. There is none in a `before` hook or a benchmark. */
export const currentTest = () => test;

/** Runs after the current test, passed or failed, the last registered first. */
export const afterTest = (cleanup) => void cleanups.push(cleanup);

/** Runs after each file. */
export const onFileEnd = (cleanup) => void fileCleanups.push(cleanup);

export async function runCleanups() {
  while (cleanups.length > 0) await cleanups.pop()();
}

let file;
async function endFile() {
  for (const cleanup of fileCleanups) await cleanup();
}

export const mochaHooks = {
  async beforeEach() {
    test = this.currentTest;
    // With one job, `afterAll` comes only after the last file.
    if (test.file !== file) await endFile();
    file = test.file;
  },
  async afterEach() {
    await runCleanups();
    test = undefined;
  },
  afterAll: endFile,
};
