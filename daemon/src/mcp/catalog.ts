// What a server offers. Each entry is judged alone, so a bad one costs only itself.
import {
  type Prompt,
  PromptSchema,
  type Resource,
  ResourceSchema,
  type ResourceTemplate,
  ResourceTemplateSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { setImmediate as nextTurn } from "node:timers/promises";
import { OrcaError } from "#protocol";
import { mcpMessages } from "#protocol/messages/daemon/mcp";
import { type Phrase, englishOf, phraseOf } from "../base/phrases.ts";
import { describeSchemaError } from "../base/validate.ts";
import { type Table, isTable } from "../config/toml.ts";
import { taskOnly } from "./errors.ts";
import { withFullNames } from "./names.ts";

const MAX_ENTRIES = 5000;
const MAX_PAGES = 500;
const MAX_DESCRIPTION_LENGTH = 4000;

export interface ServerTool {
  name: string;
  fullName: string;
  description: string;
  parameters: object;
  readOnly: boolean;
  /** Undefined when its server does not say. */
  destructive: boolean | undefined;
  findFault(args: unknown): string | undefined;
}

export interface Catalog {
  instructions?: string;
  tools: ServerTool[];
  skippedTools: { name: string; reason: Phrase }[];
  prompts: (Prompt & { fullName: string })[];
  hasResources: boolean;
}

export interface Resources {
  resources: Resource[];
  templates: ResourceTemplate[];
}

type ListMethod = "tools/list" | "prompts/list" | "resources/list" | "resources/templates/list";
export type FetchPage = (method: ListMethod, cursor: string | undefined) => Promise<Table>;

async function allPages(fetchPage: FetchPage, method: ListMethod, field: string) {
  const entries: unknown[] = [];
  const seen = new Set<string | undefined>();
  let cursor: string | undefined;
  while (!seen.has(cursor) && seen.size < MAX_PAGES && entries.length < MAX_ENTRIES) {
    seen.add(cursor);
    const { [field]: page, nextCursor } = await fetchPage(method, cursor);
    if (Array.isArray(page)) entries.push(...(page as unknown[]).slice(0, MAX_ENTRIES));
    cursor = typeof nextCursor === "string" && nextCursor ? nextCursor : undefined;
  }
  return entries.slice(0, MAX_ENTRIES);
}

const uniqueBy = <Item>(items: Item[], keyOf: (item: Item) => string) => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];

/** Formats and patterns are left to the server, whose dialect of regular expressions they are in. */
function schemaCompiler() {
  const options = {
    strict: false,
    logger: false,
    meta: false,
    validateSchema: false,
    validateFormats: false,
    addUsedSchema: false,
  } as const;
  const [current, draft7] = [new Ajv2020(options), new Ajv(options)];
  for (const ajv of [current, draft7]) ajv.removeKeyword("pattern").removeKeyword("id");
  return (schema: Table) => {
    try {
      return current.compile(schema);
    } catch {
      return draft7.compile(schema);
    }
  };
}

function toolOf(
  entry: Table & { name: string; fullName: string },
  compile: ReturnType<typeof schemaCompiler>,
): ServerTool {
  const { name, fullName, description, title, annotations, execution } = entry;
  const inputSchema = entry.inputSchema ?? {};
  if (isTable(execution) && execution.taskSupport === "required") throw new OrcaError(taskOnly());
  if (!isTable(inputSchema) || ![inputSchema.type ?? "object"].flat().includes("object"))
    throw new OrcaError(mcpMessages.inputNotObject());
  const { $schema: _dialect, $async: _async, ...schema } = inputSchema;
  const parameters = { properties: {}, ...schema, type: "object" };
  const validate = compile(parameters);
  const hints = isTable(annotations) ? annotations : {};
  const destructive =
    typeof hints.destructiveHint === "boolean" ? hints.destructiveHint : undefined;
  const words = [description, title].find((each) => typeof each === "string") ?? "";
  return {
    name,
    fullName,
    description: words.slice(0, MAX_DESCRIPTION_LENGTH).toWellFormed(),
    parameters,
    readOnly: hints.readOnlyHint === true,
    destructive: hints.readOnlyHint === true ? false : destructive,
    findFault: (args) =>
      validate(args)
        ? undefined
        : validate.errors?.map(describeSchemaError).map(englishOf).join("; "),
  };
}

export async function listTools(server: string, fetchPage: FetchPage) {
  const named = (await allPages(fetchPage, "tools/list", "tools")).filter(
    (entry): entry is Table & { name: string } => isTable(entry) && typeof entry.name === "string",
  );
  const found: Pick<Catalog, "tools" | "skippedTools"> = { tools: [], skippedTools: [] };
  const compile = schemaCompiler();
  for (const entry of withFullNames(
    server,
    uniqueBy(named, ({ name }) => name),
  )) {
    try {
      found.tools.push(toolOf(entry, compile));
    } catch (error) {
      found.skippedTools.push({ name: entry.name, reason: phraseOf(error) });
    }
    // Compiling hundreds of schemas in one go would hold up every session.
    await nextTurn();
  }
  return found;
}

export async function listPrompts(server: string, fetchPage: FetchPage) {
  const entries = await allPages(fetchPage, "prompts/list", "prompts");
  const prompts = entries.flatMap((entry) => PromptSchema.safeParse(entry).data ?? []);
  return withFullNames(
    server,
    uniqueBy(prompts, ({ name }) => name),
  );
}

export async function listResources(fetchPage: FetchPage): Promise<Resources> {
  const [entries, templates] = await Promise.all([
    allPages(fetchPage, "resources/list", "resources"),
    // Many servers with resources do not know this method.
    allPages(fetchPage, "resources/templates/list", "resourceTemplates").catch(() => []),
  ]);
  const resources = entries.flatMap((entry) => ResourceSchema.safeParse(entry).data ?? []);
  return {
    resources: uniqueBy(resources, ({ uri }) => uri),
    templates: templates.flatMap((entry) => ResourceTemplateSchema.safeParse(entry).data ?? []),
  };
}
