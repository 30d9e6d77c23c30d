// The entry of a worker thread that does one job: see daemon/src/base/worker.ts.
void require("./load.cjs").run(require("node:worker_threads").workerData.bundle);
