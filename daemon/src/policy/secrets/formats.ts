// Secrets that are known by their form alone, wherever they stand.
import { createRequire } from "node:module";
import type * as Secretlint from "@secretlint/secretlint-rule-preset-recommend";

const keyBlock =
  /-----BEGIN [A-Z\d ]*PRIVATE KEY(?: BLOCK)?-----([^]{0,16384}?)(-----END |-----BEGIN |$)/g;

/** The lines of the private keys in a text, however they are indented, numbered or escaped. */
function privateKeyLines(text: string): string[] {
  if (!text.includes("PRIVATE KEY")) return [];
  return [...text.matchAll(keyBlock)].flatMap(([, body = "", end]) => {
    const runs = body.replaceAll(/\\+[nr]/g, "\n").match(/[A-Za-z\d+/]{12,}={0,2}/g) ?? [];
    const isFullLine = (run: string) =>
      run.length >= 40 && /[A-Z].*[A-Z]/.test(run) && /[\d+/]|AAAA/.test(run);
    const lines = runs.filter(isFullLine);
    return lines.length > 0 && end === "-----END " ? [...lines, ...runs.slice(-1)] : lines;
  });
}

const puttyKeyLines = (text: string): string[] =>
  [...text.matchAll(/Private-Lines: \d+\r?\n((?:[A-Za-z\d+/=]{1,64}\r?\n){1,200})/g)].flatMap(
    ([, body = ""]) => body.match(/[A-Za-z\d+/]{12,}={0,2}/g) ?? [],
  );

/** The rest of the preset goes by a file's name or a value's place, or wants a key whole. */
const tokenRule = /-(1password|anthropic|github|linear|npm|openai|sendgrid|shopify|slack)$/;

/** Widely used formats that the preset lacks. */
const otherFormats = new RegExp(
  `(?<![A-Za-z\\d])(?:${[
    /A[KS]IA[A-Z2-7\d]{16}(?![A-Za-z\d])/,
    /AIza[\w-]{35}(?![\w-])/,
    /GOCSPX-[\w-]{28,}/,
    /(?:[sr]k_(?:live|test)|whsec|hf|gsk|do[por]_v1)_[A-Za-z\d]{24,}/,
    /(?:gl(?:pat|dt|rt|ptt)-|dckr_pat_)(?=[\w-]*[A-Z\d])[\w-]{20,}/,
    /(?:pypi-AgE|hvs\.|sk-(?:ant|or|proj)-)(?=[\w-]*[A-Z\d])[\w-]{32,}/,
    /AGE-SECRET-KEY-1[A-Z\d]{58}/,
  ]
    .map(({ source }) => source)
    .join("|")})`,
  "g",
);

/** Bounded, so that no rule meets a text on which it could backtrack for long. */
const longWord = /[\w.+/:=-]{20,2000}/g;
/** All of these formats have a prefix before a long tail, which little else has. */
const prefixed = /[_.-][A-Za-z\d]{20}|[_.-][\w-]{52}|hooks\.slack\.com/;
const sample = /x{8}|X{8}|0{8}|EXAMPLE/;

let scanners: ((text: string) => string[])[] | undefined;

/** The rules are synchronous, and secretlint's own runner is not. They use no more of it than this. */
function loadScanners() {
  const require = createRequire(import.meta.url);
  const { rules } = require("@secretlint/secretlint-rule-preset-recommend") as typeof Secretlint;
  return rules
    .filter(({ meta }) => tokenRule.test(meta.id))
    .map((rule) => (content: string) => {
      const found: string[] = [];
      const context = {
        createTranslator: () => () => ({}),
        report: ({ range }: { range: [number, number] }) => found.push(content.slice(...range)),
      };
      void rule.create(context as never, {}).file?.({ content } as never);
      return found;
    });
}

export function secretsByFormat(text: string): string[] {
  const words = text.match(longWord) ?? [];
  const candidates = words.filter((word) => prefixed.test(word)).join("\n");
  const tokens = [
    ...(candidates ? (scanners ??= loadScanners()).flatMap((scan) => scan(candidates)) : []),
    ...(words.join("\n").match(otherFormats) ?? []),
  ];
  return [
    ...privateKeyLines(text),
    ...puttyKeyLines(text),
    ...tokens.filter((token) => !sample.test(token)),
  ];
}
