// Writes the JSON Schema and the reference page from the method table. `--check` only compares.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { ErrorCode, PROTOCOL_VERSION } from "#protocol";
import { events } from "#protocol/wire/events/index";
import { methods, notifications } from "#protocol/wire/methods/index";
import * as shapes from "#protocol/wire/shapes";

interface Schema {
  $ref?: string;
  type?: string;
  description?: string;
  const?: unknown;
  default?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  required?: string[];
}

const shapeNames = new Map(
  Object.entries(shapes).map(([name, shape]) => [JSON.stringify(shape), name]),
);
const refTo = (name: string) => ({ $ref: `#/$defs/${name}` });

/** A plain copy, in which each shared shape below the top is a reference. */
const withRefs = (schema: object): Schema =>
  JSON.parse(
    JSON.stringify(schema, (key, value: unknown) => {
      const name = key && shapeNames.get(JSON.stringify(value));
      return name ? refTo(name) : value;
    }),
  ) as Schema;

const mapValues = <From, To>(table: Record<string, From>, change: (value: From) => To) =>
  Object.fromEntries(Object.entries(table).map(([name, value]) => [name, change(value)]));

const protocol = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  title: `Orca protocol, version ${PROTOCOL_VERSION}`,
  methods: mapValues(methods, ({ description, params, result }) => ({
    description,
    params: withRefs(params),
    result: withRefs(result),
  })),
  notifications: mapValues(notifications, ({ description, params }) => ({
    description,
    params: withRefs(params),
  })),
  events: mapValues(events, (event) => ({ ...event, payload: withRefs(event.payload) })),
  $defs: mapValues(shapes, withRefs),
};

function typeOf(schema: Schema): string {
  const name = schema.$ref?.split("/").at(-1);
  if (name) return `[${name}](#${name.toLowerCase()})`;
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (values) return values.map((value) => `\`${JSON.stringify(value)}\``).join(", ");
  if (schema.anyOf) return schema.anyOf.map(variantOf).join(" or ");
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  const [entry] = Object.values(schema.patternProperties ?? {});
  return entry ? `map of ${typeOf(entry)}` : (schema.type ?? "any");
}

const fieldsOf = ({ properties = {}, required = [] }: Schema) =>
  Object.entries(properties).map(([name, field]) => ({
    name,
    mark: required.includes(name) ? "" : "?",
    field,
  }));

/** One of several objects has no rows of its own, so its fields are spelt out in place. */
function variantOf(schema: Schema): string {
  const fields = fieldsOf(schema).map(
    ({ name, mark, field }) => `${name}${mark}: ${typeOf(field)}`,
  );
  return fields.length > 0 ? `{ ${fields.join("; ")} }` : typeOf(schema);
}

function rowsOf(schema: Schema, prefix = ""): string[] {
  return fieldsOf(schema).flatMap(({ name, mark, field }) => {
    const fallback = "default" in field ? ` (default ${JSON.stringify(field.default)})` : "";
    const notes = `${field.description ?? ""}${fallback}`.trim().replaceAll("|", "\\|");
    return [
      `| \`${prefix}${name}${mark}\` | ${typeOf(field)} | ${notes} |`,
      ...rowsOf(field.items ?? field, `${prefix}${name}${field.items ? "[]" : ""}.`),
    ];
  });
}

function tableOf(heading: string, schema: Schema): string[] {
  if (!schema.properties) return [`${heading}: ${typeOf(schema)}.`];
  const rows = rowsOf(schema);
  return rows.length > 0
    ? [[`| ${heading} | Type | Notes |`, "|---|---|---|", ...rows].join("\n")]
    : [];
}

const section = <Entry>(
  title: string,
  table: Record<string, Entry>,
  body: (entry: Entry) => string[],
) => [
  `## ${title}`,
  ...Object.entries(table).flatMap(([name, entry]) => [`### ${name}`, ...body(entry)]),
];

const reference = [
  "# Protocol reference",
  "`npm run docs:protocol` writes this page and [the JSON Schema](protocol.schema.json) from the tables in `protocol/src`. [The protocol](protocol.md) explains how the parts fit. A `?` marks an optional field.",
  ...section("Methods", protocol.methods, ({ description, params, result }) => [
    description,
    ...tableOf("Param", params),
    ...tableOf("Result", result),
  ]),
  ...section("Notifications", protocol.notifications, ({ description, params }) => [
    description,
    ...tableOf("Param", params),
  ]),
  ...section("Events", protocol.events, ({ description, stored, payload }) => [
    `${description} (${stored ? "Stored" : "Live"}.)`,
    ...tableOf("Payload", payload),
  ]),
  ...section("Shapes", protocol.$defs, (shape) => [
    ...(shape.description ? [shape.description] : []),
    ...tableOf(shape.properties ? "Field" : "Type", shape),
  ]),
  "## Error codes",
  [
    "| Code | Name |",
    "|---|---|",
    ...Object.entries(ErrorCode).map(([name, code]) => `| ${code} | \`${name}\` |`),
  ].join("\n"),
];

for (const [path, content] of Object.entries({
  "docs/protocol.schema.json": `${JSON.stringify(protocol, null, 2)}\n`,
  "docs/protocol-reference.md": `${reference.join("\n\n")}\n`,
})) {
  if (!process.argv.includes("--check")) writeFileSync(path, content);
  else if (!existsSync(path) || readFileSync(path, "utf8") !== content) {
    console.error(`${path} is out of date. Run \`npm run docs:protocol\`.`);
    process.exitCode = 1;
  }
}
