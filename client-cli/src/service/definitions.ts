// In both, a stop or restart signals the main process alone, so the task host's commands go on.
import type { Environment } from "#protocol";

export const LAUNCHD_LABEL = "orca.daemon";

export interface Service {
  argv: string[];
  env: Environment;
}

/** systemd reads C escapes inside quotes, and expands % everywhere. */
const quoted = (text: string) => JSON.stringify(text).replaceAll("%", "%%");

export function systemdUnit({ argv, env }: Service): string {
  const variables = Object.entries(env).map(([name, value]) => quoted(`${name}=${value}`));
  // The colon turns off the expansion of $VARIABLES.
  // untranslated: systemd reads it.
  return `[Unit]
Description=Orca daemon

[Service]
ExecStart=:${argv.map(quoted).join(" ")}
${variables.map((variable) => `Environment=${variable}`).join("\n")}
KillMode=process
OOMPolicy=continue
Restart=on-failure
RestartSec=5

[Install]
WantedBy=default.target
`;
}

const element = (name: string, text: string) =>
  `<${name}>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")}</${name}>`;

export function launchdAgent({ argv, env }: Service): string {
  const variables = Object.entries(env).map(
    ([name, value]) => element("key", name) + element("string", value),
  );
  // untranslated: launchd reads it.
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>${LAUNCHD_LABEL}</string>
  <key>ProgramArguments</key>
  <array>
    ${argv.map((word) => element("string", word)).join("\n    ")}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${variables.join("\n    ")}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>AbandonProcessGroup</key><true/>
</dict>
</plist>
`;
}
