// Which files hold secrets, and which of their values are the secret ones.
import { type Dirent, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { parseEnv } from "node:util";

const MAX_FOLDERS = 400;
const MAX_DEPTH = 4;
const MIN_VALUE_LENGTH = 8;

const envFile = /^(\.env([.-].+)?|.+\.env|\.envrc|\.dev\.vars|\.npmrc)$/;
const keyFile = /^(id_(rsa|dsa|ecdsa|ed25519)|.+\.(pem|key|p8))$/;
const sample = /[.-](example|sample|template|dist)\b/;
const skippedFolder = /^(\..*|node_modules|vendor|target|dist|build|venv|__pycache__)$/;

export const isEnvFile = (path: string): boolean =>
  envFile.test(basename(path)) && !sample.test(basename(path));

export const mayHoldSecrets = (path: string): boolean =>
  isEnvFile(path) || keyFile.test(basename(path));

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Nearest first, and bounded, since a workspace may be huge. */
export function findSecretFiles(root: string, maxDepth = MAX_DEPTH): string[] {
  const files = [];
  const folders = [{ path: root, depth: 0 }];
  for (const { path, depth } of folders) {
    for (const entry of entriesOf(path)) {
      if (!entry.isDirectory()) {
        if (mayHoldSecrets(entry.name)) files.push(join(path, entry.name));
      } else if (
        depth < maxDepth &&
        folders.length < MAX_FOLDERS &&
        !skippedFolder.test(entry.name)
      ) {
        folders.push({ path: join(path, entry.name), depth: depth + 1 });
      }
    }
  }
  return files;
}

const secretName =
  /KEY(?!CLOAK|BOARD|WORD|SPACE)|SECRET|TOKEN(?!I[SZ])|(?<!BY|COM)PASS(?!PORT|IVE)|PWD|CREDENTIAL|AUTH(ORIZATION)?(_HEADER|_CONFIG)?$|PRIVATE|SALT|SIGNATURE|WEBHOOK|DSN/i;
const publicName = /PUBLIC|PUBLISHABLE|_(PATH|FILE|DIR|HOST|PORT|NAME|TTL|ENABLED|REGION)$/i;
/** About a secret, and not one. Masking its value would also mask the code that repeats it. */
const settingName =
  /(^|_)(MAX|MIN)_|(CACHE|SORT|PARTITION)_KEY$|_(ALGORITHM|AUDIENCE|EXPIR\w+|ISSUER|LENGTH|LIFETIME|LIMIT|PREFIX|ROUNDS|SCOPES?|TIMEOUT|TYPE)$/i;
const notASecret =
  /^(true|false|yes|no|on|off|null|none|\d{1,3}|\$\{?\w+\}?|\.{0,2}\/[a-z\d_./-]*)?$/;
const plainAddress = /^https?:\/\/[^/@?]+(\/[a-z/.-]*\d?)?$/;
const looksRandom = (value: string) =>
  /^[\w+/=.-]{24,}$/.test(value) &&
  /(\d[a-z]+.*){4}/i.test(value.slice(0, 64)) &&
  /[a-z\d]{16}/i.test(value);

/** A secret, after the text that must come before it for it to count as one. */
export interface Secret {
  value: string;
  context?: { name: string } | "url";
}

const placeholder = /^((your[-_ ]|(change|replace)[-_ ]?(me|this))[a-z_ -]*|x+|0?123456789?0?)$/i;

/** A password such as `postgres` is also an ordinary word, and is masked only beside its name. */
const isDistinctive = (value: string) =>
  value.length >= MIN_VALUE_LENGTH &&
  !placeholder.test(value) &&
  !/^([a-z]{1,12}|[A-Z]{1,12})$/.test(value);

export function secretsOfEnvFile(text: string): Secret[] {
  // Line by line too: a name may be set twice, or its old value kept in a comment.
  const lines = text.split(/\r?\n/).map((line) => line.replace(/^\s*#\s*|^\/\/\S*:(?=_)/, ""));
  const entries = [text, ...lines].flatMap((part) => Object.entries(parseEnv(part)));
  return entries.flatMap(([name, value = ""]): Secret[] => {
    const password = /:\/\/[^\s:/@]*:([^\s/]+)@/.exec(value)?.[1];
    if (password) return [{ value: password, ...(!isDistinctive(password) && { context: "url" }) }];
    if (publicName.test(name) || notASecret.test(value) || plainAddress.test(value)) return [];
    const isNamedSecret = secretName.test(name) && !settingName.test(name);
    if (value.includes("PRIVATE KEY") || !(isNamedSecret || looksRandom(value))) return [];
    // Each line by itself, since tools number lines and show parts of files.
    const parts = value.split("\n").map((line) => line.trim());
    if (parts.length > 1) return parts.filter(isDistinctive).map((part) => ({ value: part }));
    return [{ value, ...(!isDistinctive(value) && { context: { name } }) }];
  });
}

const keyBlock =
  /-----BEGIN [A-Z\d ]*PRIVATE KEY(?: BLOCK)?-----([^]{0,16384}?)(-----END |-----BEGIN |$)/g;

/** The lines of the private keys in a text, however they are indented, numbered or escaped. */
export function privateKeyLines(text: string): string[] {
  if (!text.includes("PRIVATE KEY")) return [];
  return [...text.matchAll(keyBlock)].flatMap(([, body = "", end]) => {
    const runs = body.replaceAll(/\\+[nr]/g, "\n").match(/[A-Za-z\d+/]{12,}={0,2}/g) ?? [];
    const isFullLine = (run: string) =>
      run.length >= 40 && /[A-Z].*[A-Z]/.test(run) && /[\d+/]|AAAA/.test(run);
    const lines = runs.filter(isFullLine);
    return lines.length > 0 && end === "-----END " ? [...lines, ...runs.slice(-1)] : lines;
  });
}
