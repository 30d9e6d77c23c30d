// Checks a parsed file against the schema: a wrong value is an error, an unknown key a warning.
import { diffChars } from "diff";
import { configMessages } from "#protocol/messages/daemon/config";
import type { Phrase } from "../base/phrases.ts";
import { schemaFault } from "../base/validate.ts";
import { parseHost } from "../base/hosts.ts";
import { ConfigFile } from "./schema.ts";
import { type Table, configError, isTable } from "./toml.ts";

/** The parts of JSON Schema that say which keys exist, and what they take. */
export interface KeySchema {
  type?: string;
  properties?: Record<string, KeySchema>;
  patternProperties?: Record<string, KeySchema>;
  items?: KeySchema;
  enum?: (string | boolean)[];
  required?: string[];
}

export const rootSchema = ConfigFile as KeySchema;

export function schemaOfKey(table: KeySchema, key: string): KeySchema | undefined {
  if (table.properties)
    return Object.hasOwn(table.properties, key) ? table.properties[key] : undefined;
  return table.patternProperties && Object.values(table.patternProperties)[0];
}

/** The same for a word with two letters swapped, which a diff counts as two edits. */
const lettersOf = (word: string) => word.split("").sort().join("");

/** A sentence that names the key and, if one is close enough, the key that was probably meant. */
export function describeUnknownKey(table: KeySchema, parents: string[], key: string): Phrase {
  const [nearest] = Object.keys(table.properties ?? {})
    .flatMap((known) => {
      if (lettersOf(known) === lettersOf(key)) return [{ known, edits: 0 }];
      const maxEditLength = Math.ceil((known.length + Math.min(key.length, known.length)) / 4) + 1;
      const changes = diffChars(key, known, { ignoreCase: true, maxEditLength });
      const changed = changes?.filter((change) => change.added || change.removed);
      return changed ? [{ known, edits: changed.reduce((sum, { count }) => sum + count, 0) }] : [];
    })
    .sort((a, b) => a.edits - b.edits);
  const name = (last: string) => `"${[...parents, last].join(".")}"`;
  return nearest
    ? configMessages.misspeltKey({ key: name(key), nearest: name(nearest.known) })
    : configMessages.unknownKey({ key: name(key) });
}

const MAX_WARNINGS = 20;

/** Deletes the keys that the schema lacks. Returns a sentence for each of the first few. */
export function dropUnknownKeys(file: Table): Phrase[] {
  const warnings: Phrase[] = [];
  const visit = (schema: KeySchema, value: unknown, path: string[]): void => {
    if (Array.isArray(value)) {
      for (const item of value) visit(schema.items ?? {}, item, path);
    } else if (isTable(value) && (schema.properties || schema.patternProperties)) {
      for (const key of Object.keys(value)) {
        const keySchema = schemaOfKey(schema, key);
        if (keySchema) {
          visit(keySchema, value[key], [...path, key]);
        } else {
          if (warnings.length < MAX_WARNINGS) warnings.push(describeUnknownKey(schema, path, key));
          // An allow rule that lost a misspelt `pattern` would allow far more than was meant.
          if (value.decision !== "allow") delete value[key];
        }
      }
    }
  };
  visit(rootSchema, file, []);
  return warnings;
}

/** `source` is the file or variable that the values came from. */
export function checkValues(source: string, values: Table): ConfigFile {
  // An empty layer is the usual case, and spares a cold daemon from compiling the schema.
  const fault = Object.keys(values).length > 0 ? schemaFault(ConfigFile, values) : undefined;
  if (fault) throw configError(configMessages.inSource({ source, fault }));
  const file: ConfigFile = values;
  const notHost = file.sandbox?.hosts?.find((text) => !parseHost(text));
  if (notHost === undefined) return file;
  throw configError(configMessages.notAHost({ source, host: JSON.stringify(notHost) }));
}
