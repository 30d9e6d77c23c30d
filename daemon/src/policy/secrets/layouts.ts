// Secrets that have no name beside them, and are known by where a format puts them.
import type { Assignment } from "./assignments.ts";
import { secrecyOf } from "./names.ts";

const capturesOf = (text: string, pattern: RegExp) =>
  [...text.matchAll(pattern)].map(([, value = ""]) => value);

/** Each holds only in a text that has its `sign`, which is quick to look for. */
const layouts = [
  // .pgpass
  {
    sign: /:(\d\d|\*)/,
    value: /^[\w.*-]{1,255}:(?:\d{2,5}|\*):(?:[a-z_*][\w.@-]{0,63}:){2}([^\s:]{1,256})$/gim,
  },
  {
    sign: /curl /,
    value: /\bcurl .{0,400}?(?<= )(?:-u|--user) ["']?[\w.@+-]{1,64}:([^\s"']{1,256})/g,
  },
  {
    sign: /mysql|mariadb/,
    value: /\b(?:mysql|mariadb)\w{0,8} .{0,400}?(?<= )-p["']?([^\s"']{1,256})/g,
  },
  // The private parts of a JSON Web Key.
  { sign: /"kty"/, value: /"(?:[dkpq]|d[pq]|qi)": ?"([\w-]{16,4096})"/g },
];

/** All the values of a Kubernetes Secret, whatever their names. */
const inSecretManifests = (text: string) =>
  text
    .split(/^---/m)
    .filter((manifest) => /^kind: Secret$/m.test(manifest))
    .flatMap((manifest) => capturesOf(manifest, /^(?:data|stringData):\n((?: .*\n?){1,500})/gm))
    .flatMap((block) => capturesOf(block, /^ {1,8}[\w.-]{1,253}: ["']?([^\s"']{1,4096})["']?$/gm));

/** The columns of a table, such as a console's download of keys, whose headings name a secret. */
function inColumns(text: string): string[] {
  const [, separator] = /^[\w "]{1,64}([,;\t])[\w ",;\t]{1,1000}\n/.exec(text) ?? [];
  if (!separator) return [];
  const cellsOf = (line: string) => line.split(separator).map((cell) => cell.replace(/^"|"$/g, ""));
  const [headings = [], ...rows] = text.split("\n").map(cellsOf);
  const whole = rows.filter(({ length }) => length === headings.length);
  return headings.flatMap((heading, at) =>
    secrecyOf(heading) === "certain" ? whole.flatMap((row) => row[at] ?? []) : [],
  );
}

export const unnamedIn = (text: string): Assignment[] =>
  [
    ...layouts.flatMap(({ sign, value }) => (sign.test(text) ? capturesOf(text, value) : [])),
    ...(text.includes("kind: Secret") ? inSecretManifests(text) : []),
    ...inColumns(text),
  ].map((value) => ({ name: "password", value, isQuoted: true }));

/** Without its signature, a JSON Web Token opens nothing. */
export const tokenSignaturesIn = (text: string): string[] =>
  capturesOf(text, /(?<![\w-])eyJ[\w-]{8,1024}\.eyJ[\w-]{8,8192}\.([\w-]{20,2048})/g);
