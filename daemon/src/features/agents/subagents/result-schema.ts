import { OrcaError, messageOf } from "#protocol";
import { checkerOf } from "../../../base/json-schema.ts";

/** Returns a function that says what is wrong with an answer. Throws if the schema itself is wrong. */
export const resultChecker = (schema: object) =>
  checkerOf(schema).catch((error: unknown) => {
    throw new OrcaError(`The result schema is not valid JSON Schema: ${messageOf(error)}`);
  });
