import { Ajv, type ErrorObject } from "ajv";

// These schemas are Orca's own, so checking them against the meta-schema would only cost time.
// Optimising their code doubles the time to compile them, for which every session waits.
const ajv = new Ajv({
  meta: false,
  validateSchema: false,
  strict: false,
  verbose: true,
  code: { optimize: false },
});

export function describeSchemaError(error: ErrorObject): string {
  const path = error.instancePath.slice(1).replaceAll("/", ".");
  const params: Record<string, unknown> = error.params;
  if (error.keyword === "additionalProperties") {
    return `unknown field "${path && `${path}.`}${String(params.additionalProperty)}"`;
  }
  const rule = Array.isArray(params.allowedValues)
    ? `must be one of ${params.allowedValues.join(", ")}`
    : (error.message ?? "is not valid");
  return path ? `${path} ${rule}` : rule;
}

/** What is wrong with `value`, in one line. Each schema is compiled at its first use. */
export function schemaFault(schema: object, value: unknown): string | undefined {
  const validate = ajv.compile(schema);
  const error = validate(value) ? undefined : validate.errors?.[0];
  return error && describeSchemaError(error);
}
