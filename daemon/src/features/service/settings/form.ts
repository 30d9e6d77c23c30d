// The schema, as a form. A key that is not named here still gets a field, under its own name.
import type { Message, Result, SettingField } from "#protocol";
import { settingGroups } from "#protocol/messages/daemon/settings/groups";
import { settingHelps } from "#protocol/messages/daemon/settings/helps";
import { settingLabels } from "#protocol/messages/daemon/settings/labels";
import { settingMessages } from "#protocol/messages/daemon/settings";
import type { Worded } from "../../../base/wordings.ts";
import { type KeySchema, rootSchema } from "../../../config/check.ts";
import { defaults, otherDefaults } from "../../../config/defaults.ts";
import { ConfigFile } from "../../../config/schema.ts";

type Form = Worded<Result<"config/schema">>;
type Group = keyof typeof settingGroups;
type Leaf = { key: string; schema: KeySchema; required: boolean };

/** A key is in the first group that matches it. */
const keysOf: Record<Group, RegExp> = {
  sessions: /^(recap_after_minutes|notify_command|worktrees\.)/,
  terminal: /^(theme|vim_mode|terminal_notifications)$/,
  model: /^(model|reasoning_effort)$/,
  roles: /^roles\.(light|fallback|vision|supervisor)$/,
  tiers: /^roles\./,
  supervisor: /^supervisor\./,
  context: /^model_runtime\./,
  keys: /^key_store$/,
  mode: /^mode$/,
  sandbox: /^sandbox\./,
  memory: /^(auto_)?memory$/,
  budget: /^budget\./,
  subagents: /^subagents\./,
  storage: /^storage\./,
  web: /^(web|browser)\./,
  other: /^/,
};
const HAS_OWN_METHODS = /^(api_key|permissions\.rules|(skills|plugins|mcp)\.disabled)$/;

const labels: Record<string, (() => Message) | undefined> = settingLabels;
const helps: Record<string, (() => Message) | undefined> = settingHelps;
const allDefaults: Record<string, SettingField["default"]> = { ...defaults, ...otherDefaults };

function leavesOf(table: KeySchema, prefix = ""): Leaf[] {
  return Object.entries(table.properties ?? {}).flatMap(([name, schema]) =>
    schema.properties
      ? leavesOf(schema, `${prefix}${name}.`)
      : { key: prefix + name, schema, required: !prefix && !!table.required?.includes(name) },
  );
}

function entrySchemaOf({ items, patternProperties = {} }: KeySchema): KeySchema | undefined {
  const entry = items ?? Object.values(patternProperties)[0];
  return entry?.properties && entry;
}

function kindOf(key: string, schema: KeySchema): SettingField["kind"] {
  if (/^(model$|roles\.)/.test(key)) return "model";
  if (schema.enum) return "choice";
  if (schema.type === "boolean") return "flag";
  if (schema.type === "array") return "list";
  if (schema.type === "object") return "map";
  return schema.type === "integer" || schema.type === "number" ? "number" : "text";
}

function fieldOf({ key, schema, required }: Leaf, within = ""): Worded<SettingField> {
  const id = within + key;
  return {
    key,
    kind: kindOf(id, schema),
    label: labels[id]?.() ?? key,
    help: helps[id]?.(),
    values: schema.enum,
    default: allDefaults[id],
    required: required || undefined,
  };
}

export function settingsForm(home: string): Form {
  const leaves = leavesOf(rootSchema).filter(({ key }) => !HAS_OWN_METHODS.test(key));
  const fields = leaves.filter(({ schema }) => !entrySchemaOf(schema)).map((leaf) => fieldOf(leaf));
  const groups = Object.keys(keysOf) as Group[];
  const groupOf = (key: string) => groups.find((name) => keysOf[name].test(key));
  return {
    schema: { ...ConfigFile },
    common: (Object.keys(defaults) as (keyof typeof defaults)[]).map((key) => ({
      key,
      label: settingLabels[key](),
      values: rootSchema.properties?.[key]?.enum ?? [false, true],
      default: defaults[key],
    })),
    groups: groups.map((name) => ({
      name,
      title: settingGroups[name](),
      fields: fields.filter(({ key }) => groupOf(key) === name),
    })),
    collections: leaves.flatMap(({ key, schema }) => {
      const entry = entrySchemaOf(schema);
      if (!entry) return [];
      return {
        key,
        named: !schema.items,
        title: labels[key]?.() ?? key,
        addTitle: labels[`${key}.*`]?.() ?? settingMessages.addEntry({ key }),
        help: helps[key]?.(),
        fields: leavesOf(entry).map((leaf) => fieldOf(leaf, `${key}.*.`)),
      };
    }),
    home,
  };
}
