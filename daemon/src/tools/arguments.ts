// Fits what a model sent to a tool's schema, so that a slip of spelling or of type costs no step.
import { isDeepStrictEqual } from "node:util";
import { isObject, jsonOrNothing } from "#protocol";
import { addTo } from "../base/maps.ts";
import { ToolError } from "../base/tool-error.ts";
import { type Arguments, type Vocabulary, isRemark, spelling } from "./foreign-names.ts";

type Schema = Record<string, unknown>;

const listOf = (value: unknown): unknown[] => [value ?? []].flat();
const lookUp = <Value>(table: Record<string, Value>, name: string) =>
  Object.entries(table).find(([key]) => spelling(key) === spelling(name))?.[1];

function typeOf(value: unknown): string {
  if (value === null) return "null";
  if (Number.isSafeInteger(value)) return "integer";
  return Array.isArray(value) ? "array" : typeof value;
}

/** Forms that name no type allow any. */
function allows(forms: Schema[], value: unknown): boolean {
  const types = forms.flatMap((form) => [
    ...listOf(form.type),
    ...listOf(form.enum ?? form.const).map(typeOf),
  ]);
  const type = typeOf(value);
  return (
    types.length === 0 || types.includes(type) || (type === "integer" && types.includes("number"))
  );
}

function retyped(value: unknown, forms: Schema[]): unknown {
  if (allows(forms, value)) return value;
  if (typeof value !== "string") return isObject(value) && allows(forms, []) ? [value] : value;
  // Templates that write calls as XML spell booleans as Python does.
  const parsed = jsonOrNothing(/^(True|False)$/.test(value) ? value.toLowerCase() : value);
  if (parsed !== undefined && allows(forms, parsed)) return parsed;
  return allows(forms, []) && !value.trimStart().startsWith("[") ? [value] : value;
}

/** How models write a parameter that they mean to leave out. */
const isBlank = (value: unknown) => value === null || value === "" || isDeepStrictEqual(value, []);

class Fitter {
  /** Only Orca's own tools have a `vocabulary`. The others judge unknown parameters for themselves. */
  constructor(
    private readonly root: object,
    private readonly vocabulary: Vocabulary | undefined,
  ) {}

  fit(given: unknown, schemas: unknown[], where: string): unknown {
    const forms = schemas.flatMap((schema) => this.formsOf(schema));
    if (forms.length === 0) return given;
    const value = retyped(given, forms);
    if (Array.isArray(value)) {
      const items = forms.map((form) => form.items);
      return value.map((item, index) => this.fit(item, items, `${where}${index}.`));
    }
    const isFreeForm = where !== "" && declaredBy(forms).size === 0;
    return isObject(value) && !isFreeForm ? this.fitFields(value, forms, where) : value;
  }

  private fitFields(given: Arguments, forms: Schema[], where: string): Arguments {
    const declared = declaredBy(forms);
    const required = forms.flatMap((form) => listOf(form.required));
    const isLeftOut = ([name, value]: [string, unknown]) => {
      const schemas = declared.get(name)?.flatMap((schema) => this.formsOf(schema));
      if (!isBlank(value) || required.includes(name)) return false;
      if (!schemas) return this.vocabulary !== undefined;
      const choices = schemas.flatMap((schema) => listOf(schema.enum));
      return (
        !allows(schemas, value) || (value === "" && choices.length > 0 && !choices.includes(""))
      );
    };
    const named = this.renamed(given, [...declared.keys()], where);
    const args = this.converted(named.filter((field) => !isLeftOut(field)));

    const fields = Object.entries(args).flatMap(([name, value]) => {
      const schemas = declared.get(name);
      if (schemas) return [[name, this.fit(value, schemas, `${where}${name}.`)] as const];
      if (!this.vocabulary) return [[name, value] as const];
      if (isRemark(name)) return [];
      const known = [...declared.keys()].join(", ") || "none";
      throw new ToolError(`it does not take "${where}${name}". It takes: ${known}`);
    });
    return Object.fromEntries(fields);
  }

  private renamed(given: Arguments, declared: string[], where: string): [string, unknown][] {
    const fields = new Map<string, unknown>();
    for (const [key, value] of Object.entries(given)) {
      const alike = declared.find((name) => spelling(name) === spelling(key));
      const meant = alike ?? lookUp(this.vocabulary ?? {}, key);
      const name = declared.includes(key) ? key : (declared.find((each) => each === meant) ?? key);
      const earlier = fields.get(name) ?? null;
      if (!isBlank(earlier) && !isBlank(value) && !isDeepStrictEqual(earlier, value))
        throw new ToolError(`${where}${name} is given twice, under two names. Give it once`);
      if (!fields.has(name) || !isBlank(value)) fields.set(name, value);
    }
    return [...fields];
  }

  /** What the model gave under Orca's own name wins over what a conversion implies. */
  private converted(fields: [string, unknown][]): Arguments {
    const given = Object.fromEntries(fields);
    const implied: Arguments = {};
    const kept = fields.filter(([name, value]) => {
      const meaning = lookUp(this.vocabulary ?? {}, name);
      const conversion = typeof meaning === "function" ? meaning(value, given) : undefined;
      Object.assign(implied, conversion);
      return conversion === undefined;
    });
    return { ...implied, ...Object.fromEntries(kept) };
  }

  /** The schema with all that it refers to or offers a choice of. */
  private formsOf(schema: unknown, seen = new Set<Schema>()): Schema[] {
    if (!isObject(schema) || seen.has(schema)) return [];
    seen.add(schema);
    const path = typeof schema.$ref === "string" ? schema.$ref.split("/").slice(1) : undefined;
    const referred = path?.reduce<unknown>((at, key) => isObject(at) && at[key], this.root);
    const parts = [referred, schema.anyOf, schema.oneOf, schema.allOf].flatMap(listOf);
    return [schema, ...parts.flatMap((part) => this.formsOf(part, seen))];
  }
}

function declaredBy(forms: Schema[]): Map<string, unknown[]> {
  const declared = new Map<string, unknown[]>();
  for (const { properties } of forms) {
    for (const [name, schema] of Object.entries(isObject(properties) ? properties : {}))
      addTo(declared, name, schema);
  }
  return declared;
}

/** Throws when a parameter would be dropped. What is left to check is the schema's to say. */
export const fitArguments = (args: Arguments, schema: object, vocabulary?: Vocabulary): Arguments =>
  new Fitter(schema, vocabulary).fit(args, [schema], "") as Arguments;
