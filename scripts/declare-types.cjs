// Writes the SDK's type declarations to dist/types. Orca itself runs without them.
const { execFileSync } = require("node:child_process");
const { existsSync } = require("node:fs");
const { join } = require("node:path");

const packageRoot = join(__dirname, "..");
const tsc = join(packageRoot, "node_modules", "typescript", "bin", "tsc");
const project = join(packageRoot, "protocol", "tsconfig.sdk.json");

if (existsSync(tsc)) execFileSync(process.execPath, [tsc, "-p", project], { stdio: "inherit" });
else console.error("TypeScript is not installed, so the SDK gets no type declarations.");
