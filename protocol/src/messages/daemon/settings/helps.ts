import { defineMessages } from "../../message.ts";

export const settingHelps = defineMessages("daemon.settings.helps", {
  model: "Unless you choose, that of the first provider that has a key.",
  reasoning_effort: "How long the model may think.",
  key_store: "With auto, in the OS key store if there is one. With file, in auth.json.",
  memory: "Facts that bear on a prompt are given to the model.",
  auto_memory: "After a turn, Orca notes lasting facts about the project.",
  recap_after_minutes: "0 is never.",
  notify_command: "Runs when a session needs you or finishes.",
  pass_env: "Commands do not get provider keys, nor in the sandbox what looks secret.",
  "budget.max_cost_usd_micros": "In millionths of a dollar.",
  "budget.max_wall_time_ms": "In milliseconds.",
  "budget.daily_cost_usd": "In dollars, over all sessions.",
  "roles.light": "Side work such as memory, and simple questions.",
  "roles.fallback": "Stands in when the main model is limited or down.",
  "roles.vision": "Describes images for a model that cannot see.",
  "roles.supervisor": "Checks the agent's work at key moments.",
  "roles.local": "A tier with no model uses that of the subagent's parent.",
  "model_runtime.context_window": "In tokens. Unless set, each model's own.",
  "model_runtime.auto_compact_token_limit": "In tokens. Unless set, near the window's end.",
  "supervisor.when": "With smart: at a new plan, failures, repetition and a claim of done.",
  "supervisor.wait": "Unless set, it waits only with smart.",
  "worktrees.setup": "Runs in each new worktree, outside the sandbox.",
  "browser.path": "Unless set, Chrome or Chromium is found on the PATH.",
  "sandbox.network":
    "With listed, commands reach loopback, package registries, git remotes and the hosts below.",
  "sandbox.hosts": "Such as example.com, *.example.com or 10.0.0.5:5432.",

  providers: "Any endpoint that speaks one of four APIs, on this machine or elsewhere.",
  "providers.*.api": "Most servers that are compatible with OpenAI take chat.",
  "providers.*.base_url": "Such as http://127.0.0.1:8000/v1.",
  "providers.*.api_key_env":
    "Such as ACME_API_KEY. You add the key itself afterwards. Leave it empty if none is needed.",
  models: "For a model that Orca does not know. Prices are in dollars per million tokens.",
  hooks: "Commands that run at an event, outside the sandbox.",
  "mcp_servers.*.command": "Such as npx, without its arguments. It runs outside the sandbox.",
  "mcp_servers.*.url": "Such as https://mcp.example.com/mcp.",
});
