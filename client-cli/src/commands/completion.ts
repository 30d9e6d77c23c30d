import { basename } from "node:path";
import { texts } from "#protocol/messages/cli/completion";
import { command, word } from "../command.ts";
import { print } from "../output.ts";

// untranslated: a shell reads it.
/** yargs lists the candidates. It names the default command `$0`, and spells `-m` as `--m`. */
const candidates = (words: string) =>
  `env SHELL= ZSH_NAME= orca --get-yargs-completions ${words} 2>/dev/null | grep -Ev '^([$]0|--.)$'`;

// untranslated: a shell reads them.
const scripts = {
  bash: `_orca_complete() {
  local found=$(${candidates('"${COMP_WORDS[@]:0:COMP_CWORD+1}"')})
  COMPREPLY=($(compgen -W "$found" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _orca_complete orca`,
  zsh: `_orca_complete() {
  compadd -- $(${candidates('"${(@)words[1,CURRENT]}"')}) || _files
}
compdef _orca_complete orca`,
  fish: `function __orca_complete
  set -l current (commandline -ct)
  ${candidates('(commandline -opc) "$current"')}
end
complete -c orca -a '(__orca_complete)'`,
};
const shells = ["bash", "zsh", "fish"] as const;

export const completion = command({
  operands: { shell: { ...word(texts.shellHelp), choices: shells } },
  run({ shell }, { env }) {
    print(scripts[shell ?? shells.find((name) => name === basename(env.SHELL ?? "")) ?? "bash"]);
  },
});
