// What each desktop needs in order to list Orca among its applications.
// untranslated: files for the system to read
import { appTexts } from "#protocol/messages/cli/app";

/** By their relative paths. Those that are text may be run. */
export type Files = Record<string, string | Buffer>;

const shellWords = (argv: string[]): string =>
  argv.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(" ");

const desktopValue = (text: string) => text.replaceAll("\\", "\\\\").replaceAll("\n", "\\n");

/** An argument is quoted first, and the whole line is then escaped as any value is. */
const desktopWord = (word: string) =>
  desktopValue(`"${word.replaceAll(/["`$\\]/g, "\\$&")}"`).replaceAll("%", "%%");

export const desktopEntry = (argv: string[], icon: string): string => `[Desktop Entry]
Type=Application
Name=Orca
Comment=${appTexts.launcherComment()}
Exec=${argv.map(desktopWord).join(" ")}
Icon=${desktopValue(icon)}
Terminal=false
Categories=Development;
StartupWMClass=orca-app
`;

/** An icon file of one picture: a PNG of 512 pixels, behind two headers of a type and a length. */
function icnsOf(png: Buffer): Buffer {
  const headers = Buffer.from("icns....ic09....");
  headers.writeUInt32BE(png.length + 16, 4);
  headers.writeUInt32BE(png.length + 8, 12);
  return Buffer.concat([headers, png]);
}

export const macBundle = (argv: string[], png: Buffer): Files => ({
  "Contents/MacOS/orca": `#!/bin/sh\nexec ${shellWords(argv)}\n`,
  "Contents/Resources/orca.icns": icnsOf(png),
  "Contents/Info.plist": `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>CFBundleName</key><string>Orca</string>
  <key>CFBundleIdentifier</key><string>orca.app</string>
  <key>CFBundlePackageType</key><string>APPL</string>
  <key>CFBundleExecutable</key><string>orca</string>
  <key>CFBundleIconFile</key><string>orca</string>
  <key>LSUIElement</key><true/>
</dict>
</plist>
`,
});

/** Likewise for Windows: a directory of one entry, which is a square PNG. */
export function icoOf(png: Buffer): Buffer {
  const header = Buffer.from([0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1, 0, 32, 0, 0, 0, 0, 0, 22, 0, 0, 0]);
  const side = png.readUInt32BE(16);
  header.fill(side > 255 ? 0 : side, 6, 8).writeUInt32LE(png.length, 14);
  return Buffer.concat([header, png]);
}

/** Its values come in variables, so none needs quoting for PowerShell. Style 7 hides the console. */
export const SHORTCUT_SCRIPT = [
  "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:ORCA_LINK)",
  "$link.TargetPath = $env:ORCA_PROGRAM",
  "$link.Arguments = $env:ORCA_ARGUMENTS",
  "$link.IconLocation = $env:ORCA_ICON",
  "$link.WorkingDirectory = $env:USERPROFILE",
  "$link.WindowStyle = 7",
  "$link.Save()",
].join("; ");
