// Text for a person on its way to a client. It is wrapped, joined and masked without losing its wording.
import { Message, OrcaError, type Wording, catalogue, messageOf } from "#protocol";
import { listMessages } from "#protocol/messages/daemon/lists";

/** An entry of the catalogue, or foreign text such as git's. */
export type Phrase = Message | string;

export const isPhrase = (value: unknown): value is Phrase =>
  typeof value === "string" || value instanceof Message;

/** For the model, the log and comparisons. */
export const englishOf = (phrase: Phrase): string =>
  typeof phrase === "string" ? phrase : phrase.text;

/** Puts a text and its wording together again, after they were stored or sent. */
export const phraseFrom = (text: string, wording: Wording | undefined): Phrase =>
  wording ? Object.assign(new Message(wording.id, ""), { text, wording }) : text;

export const phraseOf = (error: unknown): Phrase =>
  phraseFrom(messageOf(error), error instanceof OrcaError ? error.wording : undefined);

function withValuesChanged({ id, values }: Wording, change: (text: string) => string): Message {
  const changed = Object.entries(values ?? {}).map(([name, value]) => {
    if (typeof value === "object") return [name, withValuesChanged(value, change)] as const;
    const text = change(String(value));
    return [name, text === String(value) ? value : text] as const;
  });
  return new Message(id, catalogue.get(id) ?? "", values && Object.fromEntries(changed));
}

/**
 * Changes the text and each of its values. The wording is kept only if those values then give
 * that text, so a mask that spans two of them, or depends on the words around one, drops it.
 */
export function edited(phrase: Phrase, change: (text: string) => string): Phrase {
  const text = change(englishOf(phrase));
  if (typeof phrase === "string") return text;
  try {
    const changed = withValuesChanged(phrase.wording, change);
    return changed.text === text ? changed : text;
  } catch {
    // Stored by a release in which this message had other placeholders.
    return text;
  }
}

/** For a cause that goes inside a sentence. */
export const withoutStop = (phrase: Phrase): Phrase =>
  englishOf(phrase).endsWith(".") ? edited(phrase, (text) => text.replace(/\.$/, "")) : phrase;

/** Leaves out the parts that are empty. It joins halves, so that a long list nests little. */
export function joined(
  parts: (Phrase | false | undefined)[],
  as: Exclude<keyof typeof listMessages, `${string}More`> = "sentences",
): Phrase {
  const given = parts.filter((part): part is Phrase => Boolean(part));
  if (given.length <= 1) return given[0] ?? "";
  const second = given.splice(Math.ceil(given.length / 2));
  return listMessages[as]({ first: joined(given, as), second: joined(second, as) });
}

export const distinct = (phrases: Phrase[]): Phrase[] => [
  ...new Map(phrases.map((phrase) => [englishOf(phrase), phrase])).values(),
];
