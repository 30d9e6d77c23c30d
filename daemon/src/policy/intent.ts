import type { ActionKind } from "#protocol";

/** What a call would do: all that the policy knows of it. */
export interface Intent {
  action: ActionKind;
  /** One line for people: the path, the command, the URL. */
  target: string;
  /** The real, absolute paths that it reads or writes, as its action says. */
  paths?: string[];
  /** For a shell command. `escalate` is the model's reason for leaving the sandbox. */
  command?: { script: string; cwd: string; escalate?: string };
  /** Why it needs approval outside full-auto, whatever its action. */
  risk?: string;
}
