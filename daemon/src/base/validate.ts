import { Ajv, type ErrorObject } from "ajv";
import { schemaMessages } from "#protocol/messages/daemon/schemas";
import type { Phrase } from "./phrases.ts";

// These schemas are Orca's own, so checking them against the meta-schema would only cost time.
// Optimising their code doubles the time to compile them, for which every session waits.
const ajv = new Ajv({
  meta: false,
  validateSchema: false,
  strict: false,
  verbose: true,
  code: { optimize: false },
});

export function describeSchemaError(error: ErrorObject): Phrase {
  const path = error.instancePath.slice(1).replaceAll("/", ".");
  const params: Record<string, unknown> = error.params;
  if (error.keyword === "additionalProperties") {
    return schemaMessages.unknownField({
      name: [path, String(params.additionalProperty)].filter(Boolean).join("."),
    });
  }
  const rule = Array.isArray(params.allowedValues)
    ? schemaMessages.notOneOf({ values: params.allowedValues.join(", ") })
    : (error.message ?? schemaMessages.invalid());
  return path ? schemaMessages.atField({ path, rule }) : rule;
}

/** What is wrong with `value`, in one line. Each schema is compiled at its first use. */
export function schemaFault(schema: object, value: unknown): Phrase | undefined {
  const validate = ajv.compile(schema);
  const error = validate(value) ? undefined : validate.errors?.[0];
  return error && describeSchemaError(error);
}
