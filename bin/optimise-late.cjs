// V8 would optimise code that is merely warm, on threads that compete with a turn's commands.
// A process sets these itself: the Node that starts it may have been upgraded since its parent began.
const flagsByNodeVersion = {
  20: "--interrupt-budget=1000000",
  22: "--invocation-count-for-turbofan=45000",
  24: "--invocation-count-for-turbofan=45000 --invocation-count-for-maglev=6000",
};

const flags = flagsByNodeVersion[Number.parseInt(process.versions.node)];
if (flags) require("node:v8").setFlagsFromString(flags);
