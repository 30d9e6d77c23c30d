import type { ActionKind, Mode } from "#protocol";
import type { Phrase } from "../base/phrases.ts";

/**
 * What a call would do: all that the policy knows of it. An MCP tool is a `read` when it is marked
 * read-only, else a `write` with no paths. It has a `risk` when it is marked destructive, and is
 * `unhinted` when it is not marked either way.
 */
export interface Intent {
  action: ActionKind;
  /** One line for people: the path, the command, the URL. */
  target: string;
  /** The real, absolute paths that it reads or writes, as its action says. */
  paths?: string[];
  /** Another tool whose work this call does. What restricts that tool restricts the call. */
  actsAs?: string;
  /** For a call that runs a command. `escalate` is the model's reason for leaving the sandbox. */
  command?: { script: string; cwd: string; escalate?: string; hosts?: string[] };
  /** Why it needs approval outside full-auto, whatever its action. */
  risk?: Phrase;
  /** Nothing says what the tool does, so its first call in a session asks. */
  unhinted?: boolean;
  /** Why undo could not take it back. It needs approval outside full-auto. */
  unsaved?: Phrase;
  /** For `network`: it reaches only this machine's loopback, so it counts as a read. */
  local?: boolean;
  /** The model did not ask for it, as with an image in a page: it is refused where it would ask. */
  incidental?: boolean;
  /** For `agent`: the mode that the child will hold. It may not exceed the caller's. */
  childMode?: Mode;
}
