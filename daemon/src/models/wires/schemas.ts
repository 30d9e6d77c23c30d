import { type JsonObject, isObject } from "../json.ts";

const requiredOf = ({ required }: JsonObject): unknown[] =>
  Array.isArray(required) ? required : [];

/**
 * A tool's parameters with a plain object at the root, which is all that Anthropic and OpenAI take.
 * Alternatives are merged into one looser object; the call is still checked against the original.
 */
export function objectSchema(schema: JsonObject): JsonObject {
  const { $schema: _dialect, anyOf, oneOf, allOf, ...root } = schema;
  const branchesOf = (list: unknown) => (Array.isArray(list) ? list.filter(isObject) : []);
  const properties = [...[anyOf, oneOf, allOf].flatMap(branchesOf), root].flatMap((branch) =>
    isObject(branch.properties) ? Object.entries(branch.properties) : [],
  );
  const required = [...new Set([root, ...branchesOf(allOf)].flatMap(requiredOf))];
  return {
    ...root,
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  };
}
