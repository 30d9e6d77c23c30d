// The environments that commands run in.
import { type Environment, definedVariables } from "#protocol";
import { keyVariables } from "../config/providers.ts";
import type { Config } from "../config/schema.ts";
import type { WorkspaceSetup } from "../policy/places.ts";
import { withheldNames } from "../policy/secrets/variables.ts";

export const noPagers: Environment = {
  PAGER: "cat",
  GIT_PAGER: "cat",
  GH_PAGER: "cat",
  MANPAGER: "cat",
  AWS_PAGER: "",
  SYSTEMD_PAGER: "",
};

/** For a command with no terminal, which nobody could answer. */
export const unattended: Environment = {
  ...noPagers,
  TERM: "dumb",
  EDITOR: "true",
  VISUAL: "true",
  GIT_EDITOR: "true",
  GIT_SEQUENCE_EDITOR: "true",
  GIT_TERMINAL_PROMPT: "0",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS_REQUIRE: "never",
  DEBIAN_FRONTEND: "noninteractive",
  PIP_NO_INPUT: "1",
  npm_config_update_notifier: "false",
  NO_UPDATE_NOTIFIER: "1",
  // Otherwise a server's "listening" would stay in its buffer.
  PYTHONUNBUFFERED: "1",
};

const ofClientsTerminal =
  /^(COLUMNS|LINES|TERMCAP|TERM_PROGRAM(_VERSION)?|TMUX(_PANE)?|STY|GPG_TTY)$/;

/** Describes the task host's emulator, in place of the terminal that the client ran in. */
export const onPty = (env: Environment): Environment => ({
  ...definedVariables(env, (name) => !ofClientsTerminal.test(name)),
  TERM: "xterm-256color",
});

/** A session's environment without the provider keys, except those that `pass_env` names. */
export function withoutKeys({ env, config }: { env: Environment; config: Config }): Environment {
  const hidden = new Set(keyVariables(config));
  for (const name of config.pass_env ?? []) hidden.delete(name);
  return definedVariables(env, (name) => !hidden.has(name));
}

/** What a sandboxed command may have of an environment. What Orca put there itself stays. */
export function withoutSecrets(setup: WorkspaceSetup, env: Environment): Environment {
  const names = withheldNames(setup).filter((name) => env[name] === setup.env[name]);
  if (names.length === 0) return env;
  return {
    ...definedVariables(env, (name) => !names.includes(name)),
    ORCA_WITHHELD: names.join(" "),
  };
}
