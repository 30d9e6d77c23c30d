// Starts the user's Chrome or Edge. It is driven through a pipe: any command could use a debugging port.
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Browser, ConnectOverCDPTransport } from "playwright-core";
import { homePaths, messageOf } from "#protocol";
import type { Children, DuplexChild } from "../../../../base/children.ts";
import { kindOf } from "../../../../base/files.ts";
import { findProgram } from "../../../../base/find-program.ts";
import { ToolError } from "../../../../base/tool-error.ts";
import { type WorkspaceSetup, expandHome, placesOf } from "../../../../policy/places.ts";
import { isRoot } from "../../../../sandbox/boundary.ts";

const programs = [
  "google-chrome",
  "google-chrome-stable",
  "chromium",
  "chromium-browser",
  "microsoft-edge",
  "microsoft-edge-stable",
];
const macApplications = ["Google Chrome", "Chromium", "Microsoft Edge"].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);
const windowsApplications = (env: WorkspaceSetup["env"]) =>
  ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"].flatMap(
    (path) =>
      [env.ProgramFiles, env["ProgramFiles(x86)"], env.LOCALAPPDATA].map(
        (root) => root && join(root, path),
      ),
  );

/** The only hosts that Chrome can reach by itself. Orca makes its pages' other requests for it. */
export const localHosts = ["localhost", "*.localhost", "127.0.0.1", "::1"];

const switches = [
  "--headless",
  "--remote-debugging-pipe",
  "--no-startup-window",
  "--no-first-run",
  "--no-proxy-server",
  `--host-resolver-rules=MAP * ~NOTFOUND, ${localHosts.map((host) => `EXCLUDE ${host}`).join(", ")}`,
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-extensions",
  "--disable-sync",
  "--disable-breakpad",
  "--disable-dev-shm-usage",
  // Preloading would make requests that are not shown to Orca first.
  "--disable-features=MediaRouter,HttpsUpgrades,Prerender2,AvoidCorsURLLoaderRestartOnRedirect",
  "--mute-audio",
  "--password-store=basic",
  "--use-mock-keychain",
];

/** Chrome reads commands from descriptor 3 and answers on 4. */
const onStandardStreams = ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh"];

export const profilesFolder = (home: string): string => join(homePaths(home).run, "browsers");

export function installedChrome(setup: WorkspaceSetup): string | undefined {
  const { home, writable, temp } = placesOf(setup);
  // The browser runs outside the sandbox, so it is never taken from where a command can write.
  const onPath = (name: string) => findProgram(name, setup.env.PATH, [...writable, ...temp]);
  const chosen = setup.config.browser?.path;
  const candidates = chosen
    ? [chosen.includes("/") ? expandHome(chosen, home) : onPath(chosen)]
    : [...programs.map(onPath), ...macApplications, ...windowsApplications(setup.env)];
  return candidates.find((path) => path && kindOf(path) === "file");
}

function findChrome(setup: WorkspaceSetup): string {
  if (process.platform === "win32") throw new ToolError("On Windows, the browser needs WSL.");
  const [found, chosen] = [installedChrome(setup), setup.config.browser?.path];
  if (found) return found;
  throw new ToolError(
    chosen
      ? `browser.path is ${chosen}, and there is no such program.`
      : "No Chrome, Chromium or Edge is on PATH. Install one, or set browser.path in config.toml.",
  );
}

/** Each message is JSON, and ends with a NUL. */
function transportOver(child: DuplexChild): ConnectOverCDPTransport {
  const transport: ConnectOverCDPTransport = {
    send: (message) => void child.stdin.write(`${JSON.stringify(message)}\0`),
    close: () => void child.stop(),
  };
  let unfinished = "";
  child.stdin.on("error", () => {});
  child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
    const messages = chunk.split("\0");
    messages[0] = unfinished + messages[0];
    unfinished = messages.pop() ?? "";
    // Playwright expects what one message sets off to have happened before the next arrives.
    for (const message of messages) {
      setImmediate(() => transport.onmessage?.(JSON.parse(message) as object));
    }
  });
  void child.exited.then(() => setImmediate(() => transport.onclose?.()));
  return transport;
}

export interface Chrome {
  browser: Browser;
  /** Ends its processes and removes its profile. */
  stop(): Promise<void>;
}

export async function startChrome(children: Children, setup: WorkspaceSetup): Promise<Chrome> {
  const program = findChrome(setup);
  const { chromium } = await import("playwright-core");
  const parent = profilesFolder(setup.config.home);
  await mkdir(parent, { recursive: true, mode: 0o700 });
  const profile = await mkdtemp(join(parent, "p"));
  const { HOME = profile, PATH = "", LANG = "C.UTF-8" } = setup.env;
  const child = await children.open({
    argv: [
      ...onStandardStreams,
      program,
      ...switches,
      // Chrome refuses to start its own sandbox for root.
      ...(isRoot() ? ["--no-sandbox"] : []),
      `--user-data-dir=${profile}`,
      ...(setup.config.browser?.args ?? []),
    ],
    cwd: profile,
    env: { HOME, PATH, LANG, XDG_CONFIG_HOME: profile },
  });
  let complaints = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    complaints = (complaints + text).slice(-4000);
  });
  const removed = child.exited
    .then(() => rm(profile, { recursive: true, force: true, maxRetries: 5 }))
    // The next daemon removes what is left.
    .catch(() => {});
  const stop = () => child.stop().then(() => removed);
  try {
    const artifactsDir = join(profile, "artifacts");
    return { browser: await chromium.connectOverCDP(transportOver(child), { artifactsDir }), stop };
  } catch (error) {
    await stop();
    const lines = complaints.trim().split("\n");
    const cause = lines.find((line) => line.includes("FATAL")) || lines.at(-1) || messageOf(error);
    throw new ToolError(`${program} did not start: ${cause.split("\n", 1)[0]}`);
  }
}
