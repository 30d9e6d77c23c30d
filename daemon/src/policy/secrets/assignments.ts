// The names and values in a text of any of the usual formats of settings. No parser would do: a
// file's name does not tell its format, and output shows parts of files, numbered or in a diff.

export interface Assignment {
  name: string;
  value: string;
  /** In code, only a quoted value is text. */
  isQuoted: boolean;
}

// Every repetition is bounded, and a bare value is read once, so the time is linear in the text.
const NAME = String.raw`(?<![\w.-])(?<name>[\w.-]{2,100})`;
const SPACE = String.raw`[ \t]{0,40}`;
const QUOTED = [
  String.raw`"((?:[^"\\\n]|\\.){0,4096})"`,
  String.raw`'([^'\n]{0,4096})'`,
  String.raw`\x60([^\x60\n]{0,4096})\x60`,
  String.raw`\\"([^"\\\n]{0,4096})\\"`,
].join("|");
/** It ends at the next field of a URL's query or a connection string, and at an escaped line end. */
const BARE = String.raw`(?<bare>(?:(?![;&,][\w -]{1,40}[=:]|\\[nr"])[^\s"'\x60]){1,4096})`;

const quotedOrBare = new RegExp(String.raw`(?:\[\s{0,80})?(?:${QUOTED})|${BARE}`, "y");
const lastOnLine = new RegExp(String.raw`(?:${QUOTED}|${BARE})(?=$| -| \\)`, "my");
const element = /\s{0,80}(?:<!\[CDATA\[)?([^<>\s][^<>\n]{0,4096}?)(?:\]\]>)?\s{0,80}<\//y;

/** What leads up to a value, and how that value is written. */
const forms = (
  [
    // env, ini, TOML, YAML, JSON, HCL, properties, XML's attributes, and most languages.
    [
      String.raw`${NAME}(?:\\?["']\]?|: (?:str|[sS]tring)(?= =))?${SPACE}(?::=|=>|[=:](?![=:]|//))${SPACE}`,
      quotedOrBare,
    ],
    // YAML and TOML, with the value on the next line.
    [
      String.raw`${NAME}${SPACE}(?::${SPACE}[|>][+-]?|=${SPACE}(?:"""|'''))\n${SPACE}`,
      quotedOrBare,
    ],
    [String.raw`<${NAME}(?: [^<>]{0,200})?>`, element],
    // A name that is itself a value: .NET's settings, Kubernetes, Terraform, a property list, PHP.
    [
      String.raw`\b(?:key|name)["']?${SPACE}[=:]${SPACE}["']?${NAME}["']?,?\s{1,80}["']?value["']?${SPACE}[=:]${SPACE}`,
      quotedOrBare,
    ],
    [String.raw`\bvariable "${NAME}" \{[^{}]{0,400}?\bdefault${SPACE}=${SPACE}`, quotedOrBare],
    [String.raw`<(?:key|name)>${NAME}</\w{3,4}>\s{0,80}<(?:string|value)>`, element],
    [String.raw`\bdefine\(${SPACE}["']${NAME}["'],${SPACE}`, quotedOrBare],
    // .netrc, Redis, a Dockerfile, fish and the flags of commands.
    [String.raw`(?:^${SPACE}|\blogin \S{1,100} |\bENV |\bset -g?x | --)${NAME} {1,40}`, lastOnLine],
  ] as const
).map(([lead, value]) => ({ lead: new RegExp(lead, "gm"), value }));

/** @param isWanted Saves the work for the many names that are of no interest. */
export function assignmentsIn(text: string, isWanted: (name: string) => boolean): Assignment[] {
  const found: Assignment[] = [];
  for (const { lead, value } of forms) {
    for (let match; (match = lead.exec(text));) {
      const name = match.groups?.name ?? "";
      if (!isWanted(name)) continue;
      value.lastIndex = lead.lastIndex;
      const parts = value.exec(text);
      const bare = parts?.groups?.bare;
      if (bare) {
        found.push({ name, value: bare.replace(/[;,)}\]\\]{1,8}$/, ""), isQuoted: false });
        lead.lastIndex = value.lastIndex;
      } else if (parts) {
        // The search goes on inside it, as in `"auth": "User=a;Password=b"`.
        found.push({ name, value: parts.slice(1).join(""), isQuoted: true });
      }
    }
  }
  return found;
}

const userInfo = /:\/\/([^\s:/@"'`<>]{0,256})(?::([^\s/"'`<>]{1,1024}))?@/g;

/** The password of each URL that has a user, or else the user, which may be a token. */
export const loginsIn = (text: string): { user: string; password?: string }[] =>
  [...text.matchAll(userInfo)].map(([, user = "", password]) => ({ user, password }));

/** What follows the scheme in an `Authorization` header. */
export const headerValuesIn = (text: string): string[] =>
  [...text.matchAll(/\b(?:bearer|basic|authorization: token) ([\w.~+/-]{12,4096}={0,2})/gi)].map(
    ([, value = ""]) => value,
  );
