// Faults in settings and keys, and the labels of the settings form.
import { defineMessages } from "../message.ts";

export const configMessages = defineMessages("daemon.config", {
  misspeltKey: "unknown key {key}. Did you mean {nearest}?",
  unknownKey: "unknown key {key}.",
  inSource: "{source}: {fault}",
  notAHost:
    "{source}: {host} in sandbox.hosts is not a host. Write one like example.com, *.example.com or 10.0.0.5:5432. To allow every host, set sandbox.network = true.",
  notUtf8: "it is not valid UTF-8",
  cannotChange: "Cannot change {path}: {cause}.",
  notJson: "not valid JSON",
  unconfirmed:
    "The hooks, MCP servers or worktree set-up command of {workspace} are new or have changed, so all were skipped. Review them, then run `orca trust add`.",
  markedUntrusted:
    "{workspace} is marked untrusted, so Orca skipped its {skipped}. To load them, run `orca trust add`.",
  notTrusted:
    "{workspace} is not trusted, so Orca skipped its {skipped}. To load them, run `orca trust add`.",
  entryOf: "entry {entry} of {key}",
  ignoredAsLooser: "ignored {keys}, since a project can only tighten your config.",
  ignoredAsUsers: "ignored {keys}, which only your own config can set.",
  rulesTooLong:
    "skipped {count} of its rules. Before trust, their patterns may have {limit} characters in all.",
  patternTooIntricate: "the pattern {pattern} is too intricate to hold before trust.",
  rulesInvalid: "skipped {count} of its rules. Each needs a tool and a valid decision.",
  rulesSkipped: "{cause}. Any rules in it were skipped.",
  layoutNotKept: "its layout cannot be kept. Make this change in an editor",
  pastedCharacter: "{reason}. The line has a curly quote or a no-break space",
  atLine: "{path}, line {line}: {fault}",
  badTrustFile: "{path}: folders {fault}",
  noSuchRule:
    'Your config has no rule with the id "{id}". See `orca rules list`; a project\'s rules are in its .orca/config.toml.',
  takesNoKey: "{name} takes no key. If it needs one, set api_key_env in [providers.{name}].",
  emptyKey: "The key is empty. Nothing was saved.",
  malformedKey:
    "That is not a key: one is a single word of at most {limit} ASCII characters. Nothing was saved.",
  notAKey: '"{key}" is not a key. Write one like budget.max_turns.',
  reservedKey: '"{key}" cannot be a key.',
  notAList: '{key}: {fault}, as in \'["a", "b"]\'',
  notAnObject: "{path}: must hold a JSON object",
});
