// Commands whose whole effect is on the shell that runs them, and so ends with it.
import { type SyntaxNode, childrenOf, parserFor } from "../../../base/tree-sitter.ts";

const MAX_SCRIPT_LENGTH = 4096;
const changesFolder = /^(cd|pushd|popd)( |$)/;
const changesShell =
  /^(source|\.|(un)?alias|set|shopt|umask|ulimit|deactivate|workon|(nvm|fnm|rvm|sdk) use|(conda|mamba|micromamba|pyenv) (de)?activate|(pyenv|rbenv|nodenv) shell|module (un)?load)( |$)/;
/** As in `eval "$(pyenv init -)"`. */
const loadsEnvironment = /^eval "?\$\(.*\b(init|env|shellenv|hook|activate|export)\b/;
/** With these, the same commands only print. */
const onlyLists =
  /^(export|declare|typeset|readonly|alias|shopt|umask|ulimit)( -\w+)?$|^set$|^(declare|typeset) -[pfF] |^alias [^=]*$/;
/** As in `cd app || exit 1`. */
const doesNothing = /^(true|:|exit( \d+)?)$/;

type Effect = "folder" | "shell" | "other";

function effectsOf(node: SyntaxNode): Effect[] {
  if (node.type === "comment" || node.type === "file_redirect") return [];
  if (/^(program|list|redirected_statement)$/.test(node.type))
    return childrenOf(node).flatMap(effectsOf);
  const text = node.text.replaceAll(/\s+/g, " ");
  if (onlyLists.test(text)) return ["other"];
  if (/^(variable_assignments?|(declaration|unset)_command|function_definition)$/.test(node.type))
    return ["shell"];
  if (node.type !== "command") return ["other"];
  if (doesNothing.test(text)) return [];
  if (changesFolder.test(text)) return ["folder"];
  return [changesShell.test(text) || loadsEnvironment.test(text) ? "shell" : "other"];
}

/** A word for the model, if the script does nothing that could last. */
export async function shellStateAdvice(script: string): Promise<string | undefined> {
  if (script.length > MAX_SCRIPT_LENGTH) return undefined;
  // An upgrade may have removed the parser while the command ran, which must not cost its result.
  const parse = await parserFor("bash").catch(() => undefined);
  const effects = new Set(parse?.(script, effectsOf));
  if (effects.size === 0 || effects.has("other")) return undefined;
  const workdir = effects.has("folder") ? " For the folder, you can set workdir." : "";
  return `[What this sets will not last: each command gets a fresh shell. Put it before each command that needs it, with &&.${workdir}]`;
}
