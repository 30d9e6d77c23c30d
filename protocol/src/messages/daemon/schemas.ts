// What is wrong with a value, as a cause inside another message.
import { defineMessages } from "../message.ts";

export const schemaMessages = defineMessages("daemon.schemas", {
  unknownField: 'unknown field "{name}"',
  notOneOf: "must be one of {values}",
  invalid: "is not valid",
  atField: "{path} {rule}",
});
