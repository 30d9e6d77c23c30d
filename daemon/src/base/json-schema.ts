import { englishOf } from "./phrases.ts";
import { describeSchemaError } from "./validate.ts";

/** For a schema that is not Orca's own: a function that says what is wrong with a value. Throws if the schema is wrong. */
export async function checkerOf(schema: object): Promise<(value: unknown) => string | undefined> {
  const { Ajv2020 } = await import("ajv/dist/2020.js");
  const ajv = new Ajv2020({ strict: false, logger: false, meta: false, validateSchema: false });
  const validate = ajv.compile(schema);
  return (value) =>
    validate(value)
      ? undefined
      : validate.errors?.map(describeSchemaError).map(englishOf).join("; ");
}
