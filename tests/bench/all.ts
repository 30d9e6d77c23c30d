// `npm run bench [NAME...]`: each benchmark in a process of its own, one after another.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL(".", import.meta.url));
const known = readdirSync(folder)
  .filter((file) => file.endsWith(".ts"))
  .map((file) => file.slice(0, -".ts".length))
  .filter((name) => !["all", "support", "soak"].includes(name));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = chosen.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". They are: ${known.join(", ")}.`);
  process.exit(1);
}

const memory = Math.round(totalmem() / 2 ** 30);
console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}, ${memory} GiB\n`);
for (const name of chosen) {
  const args = [...process.execArgv, `${folder}${name}.ts`];
  if (spawnSync(process.execPath, args, { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
