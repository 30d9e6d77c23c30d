// Words that name no command are a prompt, so a mistyped command would go to the model.
import { OrcaError } from "#protocol";
import { texts } from "#protocol/messages/cli/usage";

/** More words than this are a sentence. */
const MAX_COMMAND_WORDS = 3;
/** Up to this length, another letter usually makes another word, as in `step` and `stop`. */
const SHORT_NAME_LENGTH = 5;

/** What other tools call a command. */
const otherNames = new Map([
  ["resume", "--resume"],
  ["logout", "login --remove"],
  ["list", "sessions"],
  ["ls", "sessions"],
  ["history", "sessions"],
  ["ps", "status"],
]);

const lettersOf = (word: string) => word.split("").sort().join("");
const withOneLetterLess = (word: string) =>
  word.split("").map((_, index) => word.slice(0, index) + word.slice(index + 1));

export function isTypoOf(word: string, name: string): boolean {
  if (word[0] !== name[0]) return false;
  const [shorterWords, shorterNames] = [withOneLetterLess(word), withOneLetterLess(name)];
  if (shorterWords.includes(name) || shorterNames.includes(word)) return true;
  return (
    shorterWords.some((shorter) => shorterNames.includes(shorter)) &&
    (name.length > SHORT_NAME_LENGTH || lettersOf(word) === lettersOf(name))
  );
}

export function refuseMistypedCommand(words: string[], commandNames: Set<string>): void {
  const [first = ""] = words;
  const firstFlag = words.findIndex((word) => word.startsWith("-"));
  const length = firstFlag < 0 ? words.length : firstFlag;
  if (commandNames.has(first) || !/^[a-z][a-z-]{1,20}$/.test(first) || length > MAX_COMMAND_WORDS)
    return;
  const meant =
    (length === 1 ? otherNames.get(first) : undefined) ??
    [...commandNames].find((name) => isTypoOf(first, name));
  if (meant) {
    throw new OrcaError(texts.noCommand({ word: first, meant }));
  }
}
