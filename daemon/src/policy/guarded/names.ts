// The names of the files whose content is later run outside any sandbox.

/** Of Orca, other agents and editors, from the folder that they are started in. */
export const settingsPaths = [
  ".orca",
  ".mcp.json",
  ".husky",
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".claude/hooks",
  // Their front matter can define hooks, and their text can insert a command's output.
  ".claude/agents",
  ".claude/commands",
  ".claude/skills",
  ".codex/config.toml",
  ".codex/hooks.json",
  ".codex/rules",
  ".codex/agents",
  ".cursor/mcp.json",
  ".cursor/hooks.json",
  ".cursor/hooks",
  ".cursor/cli.json",
  ".gemini/settings.json",
  ".gemini/commands",
  ".gemini/.env",
  ".github/hooks",
  "opencode.json",
  "opencode.jsonc",
  ...["opencode.json", "opencode.jsonc", "package.json"].map((name) => `.opencode/${name}`),
  ...["plugin", "tool", "command", "agent"].flatMap((name) => [
    `.opencode/${name}`,
    `.opencode/${name}s`,
  ]),
  ".aider.conf.yml",
  ".amazonq/mcp.json",
  ".amazonq/cli-agents",
  ".amp/settings.json",
  ".clinerules/hooks",
  ".continue/mcpServers",
  ".crush.json",
  "crush.json",
  ".factory/settings.json",
  ".factory/mcp.json",
  ".kilocode/mcp.json",
  ".kiro/settings",
  ".kiro/hooks",
  ".pi/settings.json",
  ".pi/extensions",
  ".qwen/settings.json",
  ".roo/mcp.json",
  ".windsurf/hooks.json",
  ".vscode/mcp.json",
  ".vscode/settings.json",
  ".vscode/tasks.json",
  ".zed/settings.json",
  ".zed/tasks.json",
];

export const firstNameOf = (path: string): string => path.replace(/\/.*/, "");

/** What a hook that names one of these managers goes on to run. */
export const hookManagers = [
  { sign: /pre_commit|\bprek\b/, paths: [".pre-commit-config.yaml"] },
  {
    sign: /lefthook/,
    paths: ["lefthook", ".lefthook", "lefthook-local", ".lefthook-local"].flatMap((name) =>
      ["", ".yml", ".yaml", ".toml", ".json"].map((ending) => name + ending),
    ),
  },
];

/** From githooks(5). Only these are guarded where the hooks' folder is the checkout itself. */
export const hookNames = `applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit
  prepare-commit-msg commit-msg post-commit pre-rebase post-checkout post-merge pre-push pre-receive
  update proc-receive post-receive post-update reference-transaction push-to-checkout pre-auto-gc
  post-rewrite sendemail-validate fsmonitor-watchman post-index-change`.split(/\s+/);

/** Whether a path, with `/` between its parts, passes through `.git` or a settings file at any depth. */
export function hasGuardedName(path: string): boolean {
  const whole = `/${path.toLowerCase()}/`;
  return [".git", ...settingsPaths].some((name) => whole.includes(`/${name.toLowerCase()}/`));
}
