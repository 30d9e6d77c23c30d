// The process that talks to the OS key store: see daemon/src/config/key-store.ts.
void require("./load.cjs").run("keys");
