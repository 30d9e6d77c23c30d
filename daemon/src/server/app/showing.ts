// How a browser on this machine gets a link. Any process can read another's arguments, so the
// browser is given a file that only the user can read, and that leads on to the link.
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { appMessages } from "#protocol/messages/daemon/app";
import { kindOf } from "../../base/files.ts";
import { newId } from "../../base/ids.ts";
import { installedChrome } from "../../features/work/web/browser/chrome.ts";
import { type WorkspaceSetup, placesOf } from "../../policy/places.ts";
import { isRoot } from "../../sandbox/boundary.ts";
import { TICKET_LIFE_MS, digestOf } from "../tickets.ts";
import { appFolderOf } from "./port.ts";

const isLinkFile = (name: string) => /^open-.*\.html$/.test(name);
const live = new Set<string>();

/** A query's encoding leaves only `&` to be escaped. */
function pageLeadingTo(url: string): string {
  const href = url.replaceAll("&", "&amp;");
  return `<!doctype html>
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<meta http-equiv="refresh" content="0;url=${href}">
<title>Orca</title>
<a href="${href}">${appMessages.opening().text}</a>
`;
}

async function writeLinkFile(folder: string, url: string): Promise<string> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (const name of await readdir(folder))
    if (isLinkFile(name) && !live.has(name)) await rm(join(folder, name), { force: true });
  const name = `open-${newId()}.html`;
  live.add(name);
  setTimeout(() => live.delete(name), TICKET_LIFE_MS).unref();
  await writeFile(join(folder, name), pageLeadingTo(url), { mode: 0o600, flag: "wx" });
  return join(folder, name);
}

/** Ubuntu's browsers are snaps, which can read no dot folder. Commands can read neither of theirs. */
function privateFolder(setup: WorkspaceSetup, snaps: string[]): string {
  const { home } = setup.config;
  const snap = snaps
    .map((name) => join(placesOf(setup).home, "snap", name))
    .find((folder) => kindOf(folder) === "folder");
  return snap
    ? join(snap, "common", `orca-${digestOf(home).toString("hex", 0, 6)}`)
    : appFolderOf(home);
}

/** A window needs Chrome, Edge or Chromium. Without `argv`, the default browser is to open `file`. */
export async function waysToShow(url: string, how: "tab" | "window", setup: WorkspaceSetup) {
  const program = how === "window" ? installedChrome(setup) : undefined;
  const snaps = program
    ? ["chromium"].filter((name) => program.includes(name))
    : ["firefox", "chromium"];
  const folder = privateFolder(setup, snaps);
  const file = await writeLinkFile(folder, url);
  if (!program) return { file };
  const argv = [
    program,
    `--app=${pathToFileURL(file).href}`,
    `--user-data-dir=${join(folder, "window")}`,
    "--class=orca-app",
    "--no-first-run",
    "--no-default-browser-check",
    // Chrome refuses to start its own sandbox for root.
    ...(isRoot() ? ["--no-sandbox"] : []),
    ...(setup.config.browser?.args ?? []),
  ];
  return { file, argv };
}
