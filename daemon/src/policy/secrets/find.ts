// The secrets in a text, by their format and by their place.
import { basename, dirname } from "node:path";
import { unescape } from "node:querystring";
import { parseEnv } from "node:util";
import { type Assignment, assignmentsIn, headerValuesIn, loginsIn } from "./assignments.ts";
import { secretsByFormat } from "./formats.ts";
import { tokenSignaturesIn, unnamedIn } from "./layouts.ts";
import { mayNameSecret, namesPublicValue, secrecyOf } from "./names.ts";
import { isComplex, isOrdinary, isRandom } from "./values.ts";

const MIN_DISTINCTIVE_LENGTH = 8;
/** A pattern cannot hold a value of any length. */
const lineOrPiece = /.{1,4096}/g;

export interface Secret {
  value: string;
  /** A value that other text may hold by chance is masked only after this name, or in a URL. */
  context?: { name: string } | "url";
  /** Its format makes it a secret, whoever has committed it. */
  hasFormat?: boolean;
}

/**
 * The less a text is meant for secrets, the more a value must look like one. `store` is a file such as
 * `.env`, `settings` any other file of data, and `text` is code, prose and output.
 */
export type Kind = "store" | "settings" | "text";

/** What settings hold under a name such as `token` that is code, a label, or a name for something. */
const isNameOrLabel = ({ value, isQuoted }: Assignment) =>
  /^[a-z]+([A-Z][a-z]+)+$|^([A-Z][a-z]+)+$|^[A-Z]+(_[A-Z]+)+$|^[A-Za-z_]\w*(\.[A-Za-z_]\w*)+$/.test(
    value,
  ) ||
  (/\s/.test(value) && !/^[a-z]+( [a-z]+){3,}$/.test(value)) ||
  (!isQuoted && /^[\w.:$-]*[([{<]|^[!&*|>]\w*$/.test(value));

function isSecret(assignment: Assignment, kind: Kind): boolean {
  const { name, value, isQuoted } = assignment;
  const secrecy = secrecyOf(name);
  if (isOrdinary(value) || value.includes("PRIVATE KEY")) return false;
  if (name === "key" && !isRandom(value)) return false;
  // `AUTH_HEADER` may be a header's name, or all of its value.
  if (/header$/i.test(name) && /^[a-z]+(-[a-z]+)+$/i.test(value)) return false;
  // A number of tokens is a count.
  if (/^\d{1,12}$/.test(value) && /token/i.test(name)) return false;
  if (kind === "store")
    return secrecy
      ? true
      : /^[\w+/=.-]{24,}$/.test(value) && isRandom(value) && !namesPublicValue(name);
  const isMade = isRandom(value) && (isQuoted || !/[([{<]/.test(value));
  if (kind === "text") return secrecy === "certain" && (isMade || (isQuoted && isComplex(value)));
  if (secrecy === "doubtful") return isMade && !/^(keys?|signature)$/i.test(name);
  return secrecy === "certain" && (isMade || !isNameOrLabel(assignment));
}

function secretOf(value: string, kind: Kind, context: Secret["context"]): Secret {
  const isDistinctive =
    value.length >= MIN_DISTINCTIVE_LENGTH &&
    (kind === "store" || isRandom(value) || (/\d/.test(value) && /[a-z]/i.test(value)));
  return isDistinctive ? { value } : { value, context };
}

function inUrls(text: string, kind: Kind): Secret[] {
  return loginsIn(text).flatMap(({ user, password = "" }) => {
    const isPassword =
      !isOrdinary(password) &&
      password !== "x-oauth-basic" &&
      (kind !== "text" || isRandom(password) || isComplex(password));
    if (!isPassword) return isRandom(user) && !isOrdinary(user) ? [{ value: user }] : [];
    return [password, unescape(password)].map((value) => secretOf(value, kind, "url"));
  });
}

function ofAssignment(assignment: Assignment, kind: Kind): Secret[] {
  const { name } = assignment;
  // A header's scheme is no part of its secret, and a URL keeps all but its password.
  const value = assignment.value.replace(/^(bearer|basic|token) +/i, "");
  if (loginsIn(value).length > 0 || !isSecret({ ...assignment, value }, kind)) return [];
  // Each line by itself, since tools number lines and show parts of files.
  const lines = (value.match(lineOrPiece) ?? []).map((line) => line.trim());
  if (lines.length === 1) return [secretOf(value, kind, { name })];
  return lines.flatMap((line) => (isRandom(line) || isComplex(line) ? { value: line } : []));
}

/** As dotenv reads them: a bare value runs to the end of its line, and a quoted one over many. */
function envEntriesIn(text: string): Assignment[] {
  // Line by line too: a name may be set twice, or its old value kept in a comment.
  const lines = text.split("\n").map((line) => line.replace(/^\s*#\s*/, ""));
  return [text, ...lines]
    .flatMap((part) => Object.entries(parseEnv(part)))
    .flatMap(([name, value = ""]) =>
      /^[\w.-]+$/.test(name) ? { name, value, isQuoted: true } : [],
    );
}

/** @param isEnv Whether the text is in dotenv's format. */
export function secretsIn(saved: string, kind: Kind, isEnv = false): Secret[] {
  const text = saved.replaceAll(/\r\n?/g, "\n");
  const entries = isEnv ? envEntriesIn(text) : [];
  const isTaken = new Set(entries.map(({ name }) => name));
  const isWanted = (name: string) => secrecyOf(name) !== undefined && !isTaken.has(name);
  const others = mayNameSecret(text) ? assignmentsIn(text, isWanted) : [];
  return [
    ...[...entries, ...others, ...unnamedIn(text)].flatMap((assignment) =>
      ofAssignment(assignment, kind),
    ),
    ...inUrls(text, kind),
    // One in output is often a dev server's, which the next command must send back.
    ...(kind === "text" ? [] : tokenSignaturesIn(text).map((value) => ({ value }))),
    ...headerValuesIn(text).flatMap((value) =>
      isRandom(value) && !isOrdinary(value) ? { value } : [],
    ),
    ...secretsByFormat(text).map((value) => ({ value, hasFormat: true })),
  ];
}

/** The secrets in a variable: its whole value, or parts such as a URL's password. */
export function secretsOfVariable(name: string, value: string): Secret[] {
  // A shell has many digests and ids, under names that do not say so.
  const isDigest = !secrecyOf(name) && /^([a-z\d]{1,8}[:_-])*[\da-f-]+$/i.test(value);
  const whole = isDigest
    ? []
    : ofAssignment({ name, value: value.trim(), isQuoted: true }, "store");
  return [...whole, ...secretsIn(value, "settings")];
}

/** A file that holds one value, such as `master.key` or `secrets/db`, is a setting of that name. */
export function secretsOfWholeFile(path: string, text: string): Secret[] {
  const value = text.trim();
  if (!/^[^\s"'`()[\]{}<>=:]{1,4096}={0,2}$/.test(value)) return [];
  const isAmongSecrets = /^\.?(secrets?|credentials)$/i.test(basename(dirname(path)));
  const name = isAmongSecrets ? "secret" : basename(path);
  return secrecyOf(name) ? ofAssignment({ name, value, isQuoted: true }, "settings") : [];
}
