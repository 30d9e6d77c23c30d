// How the catalogue's entries become text. An entry is English in ICU MessageFormat, and its id is
// its area and its key, as in "tui.help.title".
import { parse } from "@formatjs/icu-messageformat-parser";
import { type Formatters, formatToParts } from "intl-messageformat";

/** What a client needs to say a message of the daemon's in another language. */
export interface Wording {
  id: string;
  values?: Record<string, string | number | Wording>;
}

type Value = string | number | Message;
type Values = Record<string, Value>;

// Braces alternate between a placeholder and a branch of one, as in "{n, plural, one {it}}".
type Closed<Text, InPlaceholder> = Text extends `${string}}${infer Rest}`
  ? Closed<Rest, InPlaceholder extends true ? false : true>
  : InPlaceholder;
type NameAt<Text> = Text extends `${infer Inner}}${string}`
  ? Inner extends `${infer Name},${string}`
    ? Name
    : Inner
  : never;
type Placeholders<Text, InPlaceholder = false> = Text extends `${infer Head}{${infer Rest}`
  ? Closed<Head, InPlaceholder> extends true
    ? Placeholders<Rest>
    : NameAt<Rest> | Placeholders<Rest, true>
  : never;

type Area<Entries, Result> = {
  readonly [Key in keyof Entries]: [Placeholders<Entries[Key]>] extends [never]
    ? () => Result
    : (values: Record<Placeholders<Entries[Key]>, Value>) => Result;
};

/** The English of every entry that this program has loaded, by its id. */
export const catalogue = new Map<string, string>();

let language = "en";
let translations: Readonly<Record<string, string>> = {};

/** For a client. The daemon stays in English, since the model reads some of what it says. */
export function setLanguage(tag: string, byId: Readonly<Record<string, string>>): void {
  language = tag;
  translations = byId;
}

export const isTranslated = (): boolean => language !== "en";

// Counts are plain digits. The first Intl.NumberFormat takes 17 ms, a tenth of a short run, which
// is also why the library's class is not used: its constructor asks for one.
const formatters: Formatters = {
  getNumberFormat: () => ({ format: String }) as unknown as Intl.NumberFormat,
  getDateTimeFormat: (...options) => new Intl.DateTimeFormat(...options),
  getPluralRules: (...options) => new Intl.PluralRules(...options),
};
const NO_FORMATS = { number: {}, date: {}, time: {} };
const parsed = new Map<string, ReturnType<typeof parse>>();

function format(pattern: string, tag: string, values: Record<string, string | number>): string {
  if (!/[{']/.test(pattern)) return pattern;
  const elements = parsed.get(pattern) ?? parse(pattern, { ignoreTag: true });
  parsed.set(pattern, elements);
  return formatToParts(elements, tag, formatters, NO_FORMATS, values)
    .map(({ value }) => String(value))
    .join("");
}

const mapValues = <From, To>(record: Record<string, From>, map: (value: From, key: string) => To) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));

function say(id: string, english: string, values: Values = {}): string {
  const plain = mapValues(values, (value) => (value instanceof Message ? value.text : value));
  const translation = translations[id];
  return translation ? format(translation, language, plain) : format(english, "en", plain);
}

/** Gives nothing unless the whole of it has a translation. The English that came with it then serves. */
export function translate({ id, values = {} }: Wording): string | undefined {
  const plain: Record<string, string | number> = {};
  for (const [name, value] of Object.entries(values)) {
    const text = typeof value === "object" ? translate(value) : value;
    if (text === undefined) return undefined;
    plain[name] = text;
  }
  const translation = translations[id];
  try {
    return translation && format(translation, language, plain);
  } catch {
    // Stored by a release in which this message had other placeholders.
    return undefined;
  }
}

/** A message that keeps its id and values, so that they can go to a client beside its text. */
export class Message {
  readonly text: string;
  readonly wording: Wording;

  constructor(id: string, english: string, values?: Values) {
    this.text = say(id, english, values);
    const sent = (value: Value) => (value instanceof Message ? value.wording : value);
    this.wording = values ? { id, values: mapValues(values, sent) } : { id };
  }
}

const definer =
  <Result>(make: (id: string, english: string, values?: Values) => Result) =>
  <const Entries extends Record<string, string>>(area: string, entries: Entries) =>
    mapValues(entries, (english, key) => {
      const id = `${area}.${key}`;
      catalogue.set(id, english);
      return (values?: Values) => make(id, english, values);
    }) as Area<Entries, Result>;

/** An area of what a client says. Call an entry when it is shown, so that it follows the language. */
export const defineTexts = definer(say);

/** An area of what the daemon says. */
export const defineMessages = definer((id, english, values) => new Message(id, english, values));
