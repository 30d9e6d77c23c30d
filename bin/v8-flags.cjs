// The daemon's flags. A code cache holds only under the flags that it was made with, so they are
// set in one place, before the bundle loads and however the daemon was started.
const { setFlagsFromString } = require("node:v8");

// That goes for Node's own cache too, so what the daemon needs of Node is loaded first.
const needed =
  "assert child_process crypto dns fs/promises http http2 module os perf_hooks stream/web tls worker_threads zlib";
for (const name of needed.split(" ")) require(`node:${name}`);

// Left to itself, V8 lets the heap grow to four times what is alive before it collects.
setFlagsFromString("--heap-growing-percent=30");
// Optimising a grammar's huge lexer takes V8 over a second and 25 MB, and parses no faster.
// Node.js 24 does not derive the other two flags from the first.
setFlagsFromString("--liftoff-only --no-wasm-tier-up --no-wasm-dynamic-tiering");
