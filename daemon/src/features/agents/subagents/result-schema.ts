import { OrcaError } from "#protocol";
import { subagentMessages } from "#protocol/messages/daemon/subagents";
import { checkerOf } from "../../../base/json-schema.ts";
import { phraseOf } from "../../../base/phrases.ts";

/** Returns a function that says what is wrong with an answer. Throws if the schema itself is wrong. */
export const resultChecker = (schema: object) =>
  checkerOf(schema).catch((error: unknown) => {
    throw new OrcaError(subagentMessages.badResultSchema({ cause: phraseOf(error) }));
  });
