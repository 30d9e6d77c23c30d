// What actions need of the client that they run in.
import type { Client } from "../client/client.ts";
import { buttons } from "../messages/common/buttons.ts";
import type { Tone } from "../text/format.ts";
import type { Environment, InputPart, SessionState } from "../wire/shapes.ts";
import { type PromptMethod, sendPrompt } from "./prompt.ts";

export interface Choice<Value> {
  label: string;
  detail?: string;
  value: Value;
}

export interface Choosing<Value> {
  title: string;
  tone?: Tone;
  body?: string;
  choices: Choice<Value>[];
  /** The value that is selected at first. */
  initial?: Value;
  /** What backing out does. */
  cancelLabel?: string;
}

/** The terminal UI, a page or an editor. Its questions resolve to undefined if the user backs out. */
export interface Shell {
  readonly client: Client;
  /** For the `env` of requests. A remote daemon gets none. */
  readonly env: Environment | undefined;
  /** The `cwd` and `env` that methods about a folder take. */
  readonly folderParams: { cwd: string; env: Environment | undefined };
  /** A passing message. */
  notify(text: string, tone?: Tone): void;
  /** Shows `label` until `work` settles. */
  waitFor<Value>(label: string, work: Promise<Value>): Promise<Value>;
  choose<Value>(options: Choosing<Value>): Promise<Value | undefined>;
  ask(options: {
    title: string;
    body?: string;
    initial?: string;
    placeholder?: string;
  }): Promise<string | undefined>;
  /** Shows a session, in place of the present one. Its work goes on. */
  attach(sessionId: string, warnings?: string[]): Promise<void>;
  newSession(cwd?: string): Promise<void>;
}

/** A shell, and the session that it shows. */
export interface ActionContext {
  app: Shell;
  client: Client;
  sessionId: string;
  session: {
    readonly state: SessionState;
    /** Brings the end of the transcript into sight. */
    showLatest(): void;
    /** Adds a line to the transcript that only this client sees. */
    remark(text: string, tone?: Tone): void;
  };
}

/** Sends a prompt to the session on show. */
export async function send(
  { app, client, session, sessionId }: ActionContext,
  input: string | InputPart[],
  method?: PromptMethod,
): Promise<void> {
  session.showLatest();
  await sendPrompt(client, { sessionId, input, env: app.env }, method);
}

/** Asks before something that is hard to take back. Cancel is preselected. */
export async function confirm(
  app: Pick<Shell, "choose">,
  { action, ...question }: { title: string; body?: string; action: string },
): Promise<boolean> {
  const choices = [
    { label: action, value: true },
    { label: buttons.cancel(), value: false },
  ];
  return (await app.choose({ ...question, tone: "warning", choices, initial: false })) === true;
}
