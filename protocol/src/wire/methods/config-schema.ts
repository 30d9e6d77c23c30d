import Type from "typebox";
import { flag, method, text, worded } from "../schema.ts";

const Value = Type.Union([text(), flag()]);

export const configSchemaMethods = {
  "config/schema": method(
    "The keys of config.toml, for a settings form.",
    {},
    Type.Object({
      schema: Type.Record(text(), Type.Unknown(), {
        description: "The whole file, as a JSON Schema",
      }),
      common: Type.Array(
        Type.Object({
          key: text(),
          ...worded({ label: text() }),
          values: Type.Array(Value),
          default: Value,
        }),
        { description: "The few that a form shows first" },
      ),
    }),
  ),
};
