// What a value looks like: made by a machine, chosen by a person, or no secret at all.

const MIN_RANDOM_LENGTH = 16;
/** Random text changes between capitals, small letters and digits about every second character. */
const MAX_RANDOM_PIECE = 2.7;

const isSayable = (letters: string) =>
  (letters.match(/[aeiouy]/gi)?.length ?? 0) * 5 >= letters.length &&
  !/[^aeiouy]{6}/i.test(letters);

const uuid = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;

export function isRandom(value: string): boolean {
  if (/\s/.test(value) || value.length < MIN_RANDOM_LENGTH) return false;
  if (uuid.test(value)) return true;
  if (!/[a-z\d]{8}/i.test(value) || !/[a-z]/i.test(value)) return false;
  // Words have digits at their ends, if at all.
  if ((value.match(/[a-z]\d+(?=[a-z])/gi)?.length ?? 0) >= 3) return true;
  const pieces = value.slice(0, 256).match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const lengthOf = (parts: string[]) => parts.join("").length;
  const words = pieces.filter((piece) => /^\D{3}/.test(piece) && isSayable(piece));
  const [all, said] = [lengthOf(pieces), lengthOf(words)];
  return said < 0.45 * all || (all < MAX_RANDOM_PIECE * pieces.length && said < 0.75 * all);
}

/** What a rule for passwords asks of a person. */
export const isComplex = (value: string): boolean =>
  /^[^\s\\[]{10,}$/.test(value) &&
  /\d/.test(value) &&
  /[a-z]/.test(value) &&
  /[A-Z!@#$%^&*+]/.test(value);

const standIns = [
  /^(true|false|yes|no|on|off|null|none|nil|undefined)$/i,
  /^(.{0,3}|(.)\2+|0?123456?7?8?9?0?)$/,
  /^(your|my)[-_ ][a-z_ -]*$|^(change|replace|insert)[-_ ]?(me|this|with)[a-z_ -]*$|^(placeholder|redacted)\b/i,
  /x{6}|X{6}|\*{3}|\.{3}|…|EXAMPLE/,
  // A reference to the value: a variable, a template, a tag, a format, or a vault's address.
  /^\$([A-Z_][A-Z\d_]*|[a-z_][a-z\d_]*|[A-Za-z]+)$|\$\{|^\$\(|\{\{|#\{|^<.*>$|^<%|^\{[\w.]*\}$|^%\w+%$|^%[s(]|^@[\w.]+@$|^\[.*\]$|^(op|vault|arn):/,
  // Where a package comes from, as in `"js-tokens": "workspace:*"`.
  /^(workspace|catalog|npm|file|link|portal|github):[^:]*$/,
  // A path, a version or a range of them.
  /^(~|\.{1,2}|[A-Za-z]:)[/\\]|^[~^<>=v]*\d+\.[\dx*]+(\.[\dx*]+)?(\W|$)/,
];
const plainAddress = /^[a-z+]+:\/\/[^@]*$/;

/** A word such as `postgres` or `Password`. Masking one would mask the text that it is part of. */
const isWord = (value: string) =>
  /^(\p{Lu}?[\p{Ll}\p{Lo}]{1,15}|\p{Lu}{1,15})$/u.test(value) &&
  (value.length < 10 || /[^ -~]/.test(value) || isSayable(value));

/** Whether a value is no secret, whatever its name. */
export const isOrdinary = (value: string): boolean =>
  isWord(value) ||
  standIns.some((pattern) => pattern.test(value)) ||
  (value.startsWith("/") && (/^\/[a-z\d_.-]+(\/|$)/.test(value) || !isRandom(value))) ||
  (plainAddress.test(value) &&
    !value
      .split(/[/?=&]/)
      .slice(3)
      .some(isRandom));
