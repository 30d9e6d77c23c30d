// Which parts of a command need to run outside the sandbox, and which would only run there with them.
import { shortened } from "#protocol";
import { approvalMessages } from "#protocol/messages/daemon/approvals";
import { listMessages } from "#protocol/messages/daemon/lists";
import type { Phrase } from "../../base/phrases.ts";
import { isReadOnlyCommand } from "./read-only.ts";
import type { Command, Script } from "./script.ts";
import { fromSubcommand, programOf } from "./words.ts";

const MAX_NAMED_PARTS = 5;
const MAX_PART_LENGTH = 60;

/** Whether it works with a login or a socket that the sandbox hides. */
export function usesLogin({ words }: Command): boolean {
  const program = programOf(words);
  return program === "git"
    ? /^(clone|commit|fetch|ls-remote|pull|tag)$/.test(fromSubcommand(words)[0]?.text ?? "")
    : /^(aws|az|docker|gcloud|gh|glab|kubectl|ssh)$/.test(program);
}

const outermost = (part: Command): Command => (part.wrapper ? outermost(part.wrapper) : part);

const quoted = ({ words }: Command) =>
  `\`${shortened(words.map(({ source }) => source).join(" "), MAX_PART_LENGTH)}\``;

/** A shell cannot leave in part, so the user is told what else goes out with the `needy` parts. */
export function describeLeaving({ commands, parsed }: Script, needy: Command[]): Phrase {
  const parts = commands.filter((part) => !part.wrapper);
  if (parsed && parts.length <= 1) return approvalMessages.runsOutside();
  const explained = new Set(needy.map(outermost));
  const acting = new Set(commands.filter((part) => !isReadOnlyCommand(part)).map(outermost));
  const others = [...new Set([...acting].filter((part) => !explained.has(part)).map(quoted))];
  const more = others.length - MAX_NAMED_PARTS;
  const names = others.slice(0, MAX_NAMED_PARTS).join(", ");
  if (!names) return approvalMessages.wholeRunsOutside();
  return approvalMessages.wholeRunsOutsideWith({
    parts: more > 0 ? listMessages.andMore({ names, count: more }) : names,
  });
}
