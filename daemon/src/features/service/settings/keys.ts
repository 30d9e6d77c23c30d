// Reading and changing single keys of config.toml, by their dotted names.
import { parse } from "smol-toml";
import { OrcaError, messageOf } from "#protocol";
import { configMessages } from "#protocol/messages/daemon/config";
import { settingMessages } from "#protocol/messages/daemon/settings";
import {
  type KeySchema,
  describeUnknownKey,
  rootSchema,
  schemaOfKey,
} from "../../../config/check.ts";
import { editUserConfig } from "../../../config/edit.ts";
import { keysToMask } from "../../../config/providers.ts";
import type { ConfigFile } from "../../../config/schema.ts";
import { type Table, configError, isTable } from "../../../config/toml.ts";
import { schemaFault } from "../../../base/validate.ts";
import type { WorkspaceSetup } from "../../../policy/places.ts";
import { Secrets, holdsMask } from "../../../policy/secrets.ts";
import { requireUnused } from "./provider-tables.ts";

const HIDDEN = "********";

function partsOf(key: string): string[] {
  const part = /"[^"]*"|'[^']*'|[^."'\s]+/g;
  const parts = key.match(part) ?? [];
  if (key === "" || parts.join(".") !== key) throw configError(configMessages.notAKey({ key }));
  const names = parts.map((each) => each.replace(/^["']|["']$/g, ""));
  if (names.some((name) => name in Object.prototype))
    throw configError(configMessages.reservedKey({ key }));
  return names;
}

function schemaAt(parts: string[]): KeySchema {
  return parts.reduce((table, part, index) => {
    const schema = schemaOfKey(table, part);
    if (!schema)
      throw configError(
        configMessages.inSource({
          source: "config.toml",
          fault: describeUnknownKey(table, parts.slice(0, index), part),
        }),
      );
    return schema;
  }, rootSchema);
}

/** A shell can only pass text. What is not TOML either is left for the schema to refuse. */
function typed(value: unknown, schema: KeySchema): unknown {
  if (typeof value !== "string" || schema.type === "string") return value;
  try {
    return parse(`value = ${value}`).value;
  } catch {
    return value;
  }
}

function place(value: unknown, parts: string[], file: Table): Table {
  let table = file;
  for (const [index, part] of parts.entries()) {
    const inner = table[part];
    if (index === parts.length - 1) table[part] = value;
    else table = isTable(inner) ? inner : (table[part] = {});
  }
  return file;
}

/** `check` gets the change as a file of its own, and throws to refuse it. */
export async function setKey(
  home: string,
  key: string,
  given: unknown,
  check: (change: ConfigFile) => Promise<void>,
): Promise<void> {
  const parts = partsOf(key);
  const schema = schemaAt(parts);
  const value = typed(given, schema);
  const fault = schemaFault(schema, value);
  if (fault && schema.type === "array" && !Array.isArray(value))
    throw configError(configMessages.notAList({ key, fault }));
  if (fault) throw configError(configMessages.inSource({ source: key, fault }));
  // A form that sends back what it was shown would write the mask over the secret.
  const written = JSON.stringify(value);
  if (written.includes(HIDDEN) || holdsMask(written))
    throw configError(settingMessages.holdsHidden({ key }));
  await check(place(value, parts, {}));
  try {
    await editUserConfig(home, (file) => place(value, parts, file));
  } catch (error) {
    const failure = error instanceof OrcaError ? error : configError(messageOf(error));
    throw Object.assign(failure, { data: "notSaved" });
  }
}

/** A key that Orca does not know can be removed too. */
export function unsetKey(home: string, key: string): Promise<boolean> {
  const parts = partsOf(key);
  const last = parts.pop() ?? "";
  return editUserConfig(home, (file) => {
    const table = parts.reduce<unknown>(
      (outer, part) => (isTable(outer) ? outer[part] : undefined),
      file,
    );
    if (!isTable(table) || !(last in table)) return false;
    if (table === file.providers) requireUnused(last, file);
    return delete table[last];
  });
}

/** The keys that are set, fit to be shown: credentials are hidden wherever they may sit. */
export function shownValues({ config, env }: WorkspaceSetup, layer: object = config): Table {
  const secrets = new Secrets(keysToMask(config, env));
  const show = (value: unknown, isSecret: boolean): unknown => {
    if (typeof value === "string") {
      return isSecret
        ? HIDDEN
        : secrets
            .mask(value)
            .replace(/(?<=:\/\/)[^\s/@]+(?=@)|(?<=[?&][\w-]*(?:key|token)=)[^&\s]+/gi, HIDDEN);
    }
    if (Array.isArray(value)) return value.map((item) => show(item, isSecret));
    if (!isTable(value)) return value;
    const entries = Object.entries(value).map(([key, inner]) => [
      key,
      show(inner, isSecret || /^(\w*api_key|headers|env)$/.test(key)),
    ]);
    return Object.fromEntries(entries);
  };
  const fileKeys = Object.entries(layer).filter(([key]) => schemaOfKey(rootSchema, key));
  return show(Object.fromEntries(fileKeys), false) as Table;
}
