// `npm run demo`: the real daemon and tools fix a sample project, against a scripted model.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { serveScript } from "./model.mjs";
import { project, replyTo, task } from "./story.mjs";

const orca = fileURLToPath(new URL("../../bin/orca.cjs", import.meta.url));
const inApp = process.argv.includes("--app");
const isInteractive = inApp || (process.stdin.isTTY && process.stdout.isTTY);
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

const configFor = (url) => `model = "demo/scripted"
mode = "auto-edit"
auto_memory = false
key_store = "file"

[providers.demo]
api = "chat"
base_url = "${url}"

[models."demo/scripted"]
context_window = 128000
pricing = { input_cache_miss = 0, input_cache_hit = 0, output = 0 }

[pricing]
refresh = false
`;

function writeFolder(folder, files) {
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
}

const home = realpathSync(mkdtempSync(join(tmpdir(), "orca-demo-")));
const [orcaHome, cwd] = [join(home, ".orca"), join(home, "cart")];
// None of the user's keys, settings or proxies has a part in it.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(ORCA|DEEPSEEK)_|_(PROXY|API_KEY)$/i.test(name),
);
const env = { ...Object.fromEntries(inherited), HOME: home, ORCA_HOME: orcaHome };
const runQuietly = (...args) => spawnSync(process.execPath, [orca, ...args], { cwd, env });

async function showInTerminal() {
  // Nobody could approve a command where there is no sandbox, and the script's commands are known.
  const args = isInteractive
    ? [task]
    : ["exec", "--yolo", "--no-stdin", "--no-history", "--verifier", "node cart.test.js", task];
  const child = spawn(process.execPath, [orca, ...args], { cwd, env, stdio: "inherit" });
  for (const signal of SIGNALS) process.on(signal, () => child.kill(signal));
  const [code] = await once(child, "exit");
  process.exitCode = code ?? 1;
}

/** A tab of the user's own browser, since a window's profile would be deleted under it. */
async function showInApp() {
  const interrupted = new Promise((resolve) =>
    SIGNALS.forEach((name) => process.on(name, resolve)),
  );
  const { connect } = await import("../../protocol/sdk.js");
  const { client } = await connect({ env });
  const { url, file } = await client.request("app/open", { cwd, env, show: "tab" });
  // Not through `orca web`, which would give the browser the demo's home, or the sessions the user's.
  const opener = { darwin: "open", win32: "explorer" }[process.platform] ?? "xdg-open";
  spawn(process.env.BROWSER ?? opener, [file], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
  console.log(url);
  console.error(`\nIn the app, send: ${task}\nCtrl+C here ends the demo.`);
  await interrupted;
  client.close();
}

try {
  const url = await serveScript(replyTo, { wordDelayMs: isInteractive ? 45 : 0 });
  writeFolder(orcaHome, { "config.toml": configFor(url) });
  writeFolder(cwd, project);
  runQuietly("trust", "add");
  console.error(
    "Orca demo. The model is scripted; the daemon, the tools and the tests are real.\n",
  );
  if (inApp) await showInApp();
  else await showInTerminal();
} finally {
  runQuietly("daemon", "stop", "--force");
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
console.error("\nThe model was scripted. The demo's session and project are now deleted.");
