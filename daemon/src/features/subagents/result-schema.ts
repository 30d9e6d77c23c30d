import { OrcaError, messageOf } from "#protocol";
import { describeSchemaError } from "../../base/validate.ts";

/** Returns a function that says what is wrong with an answer. Throws if the schema itself is wrong. */
export async function resultChecker(
  schema: object,
): Promise<(answer: unknown) => string | undefined> {
  const { Ajv2020 } = await import("ajv/dist/2020.js");
  try {
    const ajv = new Ajv2020({ strict: false, logger: false, meta: false, validateSchema: false });
    const validate = ajv.compile(schema);
    return (answer) =>
      validate(answer) ? undefined : validate.errors?.map(describeSchemaError).join("; ");
  } catch (error) {
    throw new OrcaError(`The result schema is not valid JSON Schema: ${messageOf(error)}`);
  }
}
