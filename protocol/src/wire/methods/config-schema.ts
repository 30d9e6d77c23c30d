import Type, { type Static } from "typebox";
import { flag, method, oneOf, optional, text, worded } from "../schema.ts";

const Value = Type.Union([text(), flag()]);

const SettingField = Type.Object({
  key: text("Dotted. In a collection, it starts from the entry"),
  kind: oneOf("flag", "choice", "number", "text", "model", "list", "map"),
  ...worded({ label: text(), help: optional(text()) }),
  values: optional(Type.Array(Value, { description: "Of a choice" })),
  default: optional(Type.Union([text(), flag(), Type.Number()])),
  required: optional(flag("An entry must have it")),
});
export type SettingField = Static<typeof SettingField>;

const fields = Type.Array(SettingField);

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
      groups: Type.Array(Type.Object({ name: text(), ...worded({ title: text() }), fields }), {
        description: "Every single key, but for those that have methods of their own",
      }),
      collections: Type.Array(
        Type.Object({
          key: text(),
          named: flag("A table by name, and not a list"),
          ...worded({ title: text(), addTitle: text(), help: optional(text()) }),
          fields,
        }),
        { description: "The keys that hold any number of entries" },
      ),
      home: text("The Orca home. As a `cwd`, it stands for no project"),
    }),
  ),
};
