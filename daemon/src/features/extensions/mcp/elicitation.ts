// A server's request for input, put to the user as ordinary questions.
import type {
  ElicitRequest,
  ElicitRequestFormParams,
  ElicitResult,
} from "@modelcontextprotocol/sdk/types.js";
import type { Answers, Question } from "#protocol";
import { formMessages } from "#protocol/messages/daemon/forms";
import { type Phrase, joined } from "../../../base/phrases.ts";
import { schemaFault } from "../../../base/validate.ts";
import type { Worded } from "../../../base/wordings.ts";

const MAX_ROUNDS = 3;
const MAX_FIELDS = 30;
const SKIP = "Skip";

type Ask = (questions: Worded<Question>[]) => Promise<Answers | undefined>;
type FieldSchema = ElicitRequestFormParams["requestedSchema"]["properties"][string];
type Value = NonNullable<ElicitResult["content"]>[string];

interface Field {
  key: string;
  schema: FieldSchema;
  isRequired: boolean;
  /** Why the last answer would not do. */
  fault?: Phrase;
}

/** The values that a field allows, by their labels; undefined when it is free. */
function choicesOf(schema: FieldSchema): Map<string, string | boolean> | undefined {
  if (schema.type === "boolean") return new Map(Object.entries({ Yes: true, No: false }));
  const list = schema.type === "array" ? schema.items : schema;
  const titled = "oneOf" in list ? list.oneOf : "anyOf" in list ? list.anyOf : undefined;
  if (titled) return new Map(titled.map((option) => [option.title, option.const]));
  const { enumNames: names } = list as { enumNames?: string[] };
  return "enum" in list
    ? new Map(list.enum.map((value, index) => [names?.[index] ?? value, value]))
    : undefined;
}

function questionOf({ key, schema, isRequired, fault }: Field, lead: Phrase): Worded<Question> {
  const choices = choicesOf(schema);
  const options: Worded<Question>["options"] = choices
    ? [...choices].map(([label, value]) => ({
        label,
        description: value === schema.default ? formMessages.isDefault() : "",
      }))
    : schema.default === undefined
      ? []
      : [{ label: String(schema.default), description: formMessages.isDefault() }];
  if (!isRequired) options.push({ label: SKIP, description: formMessages.leaveOut() });
  const header = schema.title ?? key;
  const text = [header, schema.description].filter(Boolean).join(": ");
  const question = joined([lead, text, fault && formMessages.badAnswer({ fault })], "lines");
  return { header, question, options, multiSelect: schema.type === "array" || undefined };
}

function valueOf({ schema, isRequired }: Field, answer: Answers[number] = ""): Value | undefined {
  const choices = choicesOf(schema);
  const isSkip = (word: string) => word === SKIP && !isRequired && !choices?.has(SKIP);
  const words = [answer].flat().filter((word) => word.trim() && !isSkip(word));
  const chosen = (word: string) =>
    choices?.get(word) ??
    [...(choices ?? [])].find(([label]) => label.toLowerCase() === word.toLowerCase())?.[1] ??
    word;
  const [first] = words;
  if (first === undefined) return schema.default;
  if (schema.type === "array") return words.map((word) => String(chosen(word)));
  const isNumber = schema.type === "number" || schema.type === "integer";
  return isNumber && Number.isFinite(Number(first)) ? Number(first) : chosen(first);
}

function faultOf({ schema, isRequired }: Field, value: Value | undefined): Phrase | undefined {
  if (value === undefined) return isRequired ? formMessages.required() : undefined;
  const allowed = [...(choicesOf(schema)?.values() ?? [])];
  if (allowed.length > 0 && [value].flat().some((each) => !allowed.some((one) => one === each)))
    return formMessages.notAnOption();
  const { format: _checkedByServer, ...limits } = { format: undefined, ...schema };
  return schemaFault(limits, value);
}

async function confirm(ask: Ask, question: Phrase, yes: string): Promise<ElicitResult> {
  const options = [yes, "Decline"].map((label) => ({ label, description: "" }));
  const [answer] = (await ask([{ header: formMessages.header(), question, options }])) ?? [];
  if (answer === undefined) return { action: "cancel" };
  return { action: String(answer).toLowerCase() === yes.toLowerCase() ? "accept" : "decline" };
}

export async function elicit(
  server: string,
  params: ElicitRequest["params"],
  ask: Ask,
): Promise<ElicitResult> {
  const lead = formMessages.asks({ server, message: params.message });
  if (params.mode === "url")
    return confirm(ask, joined([lead, formMessages.open({ url: params.url })], "lines"), "Done");
  const { properties, required = [] } = params.requestedSchema;
  let open = Object.entries(properties).map(([key, schema]): Field => ({
    key,
    schema,
    isRequired: required.includes(key),
  }));
  if (open.length > MAX_FIELDS) throw new Error(`A form may have at most ${MAX_FIELDS} fields.`);
  const content: Record<string, Value> = {};
  if (open.length === 0) {
    const { action } = await confirm(ask, lead, "Accept");
    return action === "accept" ? { action, content } : { action };
  }
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const answers = await ask(open.map((field, index) => questionOf(field, index ? "" : lead)));
    if (!answers) break;
    open = open.flatMap((field, index) => {
      const value = valueOf(field, answers[index]);
      const fault = faultOf(field, value);
      if (!fault && value !== undefined) content[field.key] = value;
      return fault ? [{ ...field, fault }] : [];
    });
    if (open.length === 0) return { action: "accept", content };
  }
  return { action: "cancel" };
}
