// `orca app --install`.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { OrcaError, messageOf, orcaHomeOf } from "#protocol";
import { appTexts } from "#protocol/messages/cli/app";
import { successorCommand } from "#protocol/node/successor";
import type { Context } from "../context.ts";
import { type Files, SHORTCUT_SCRIPT, desktopEntry, icoOf, macBundle } from "./definitions.ts";

function write(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode: typeof content === "string" ? 0o755 : 0o644 });
  }
}

const entryOf = ({ install }: Context) => join(install.packageRoot, "bin", "orca.cjs");
const iconOf = ({ install }: Context, side: number) =>
  readFileSync(join(install.buildFolder, "web", `icon-${side}.png`));

/**
 * A desktop's own PATH lacks what a shell's profile adds, such as Node and the user's tools. The
 * command on that PATH outlives an upgrade, which this version's folder may not.
 */
function commandOf(context: Context): string[] {
  const { env } = context;
  const onPath = successorCommand(env);
  const orca = onPath ? [onPath] : [process.execPath, entryOf(context)];
  const variables = [`PATH=${env.PATH ?? ""}`, `ORCA_HOME=${orcaHomeOf(env)}`];
  return ["/usr/bin/env", ...variables, ...orca, "app", homedir()];
}

function onLinux(context: Context): string {
  const data = context.env.XDG_DATA_HOME || join(homedir(), ".local/share");
  // GNOME's screen reader has the plain name.
  const [entry, icon] = [
    "applications/orca-app.desktop",
    "icons/hicolor/512x512/apps/orca-app.png",
  ];
  write(data, {
    [icon]: iconOf(context, 512),
    [entry]: desktopEntry(commandOf(context), join(data, icon)),
  });
  return join(data, entry);
}

// untranslated: the system's own paths
function onMac(context: Context): string {
  const bundle = join(homedir(), "Applications", "Orca.app");
  write(bundle, macBundle(commandOf(context), iconOf(context, 512)));
  return bundle;
}

// untranslated: the system's own paths
function onWindows(context: Context): string {
  const { env } = context;
  const roaming = env.APPDATA ?? join(homedir(), "AppData", "Roaming");
  const link = join(roaming, "Microsoft", "Windows", "Start Menu", "Programs", "Orca.lnk");
  const folder = join(orcaHomeOf(env), "app");
  write(folder, { "orca.ico": icoOf(iconOf(context, 192)) });
  execFileSync("powershell.exe", ["-NoProfile", "-NonInteractive", "-Command", SHORTCUT_SCRIPT], {
    stdio: "pipe",
    env: {
      ...env,
      ORCA_LINK: link,
      ORCA_PROGRAM: process.execPath,
      ORCA_ARGUMENTS: `"${entryOf(context)}" app`,
      ORCA_ICON: join(folder, "orca.ico"),
    },
  });
  return link;
}

/** Returns the path of what it added. */
export function installLauncher(context: Context): string {
  try {
    if (process.platform === "win32") return onWindows(context);
    return process.platform === "darwin" ? onMac(context) : onLinux(context);
  } catch (error) {
    throw new OrcaError(appTexts.cannotInstall({ cause: messageOf(error) }));
  }
}
