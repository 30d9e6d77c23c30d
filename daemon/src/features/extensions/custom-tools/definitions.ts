// tools/*.toml in the Orca home and in a trusted project's .orca. The project's wins a name.
import Type, { type Static } from "typebox";
import { OrcaError, jsonOrNothing } from "#protocol";
import { extensionMessages } from "#protocol/messages/daemon/extensions";
import { exact, oneOf, optional, text } from "#protocol/wire/schema";
import { whyUnreadable } from "../../../base/files.ts";
import { checkerOf } from "../../../base/json-schema.ts";
import { lruCache } from "../../../base/maps.ts";
import { type Phrase, edited } from "../../../base/phrases.ts";
import { schemaFault } from "../../../base/validate.ts";
import { filesIn, foldersOf } from "../../../config/folders.ts";
import { type Table, isTable, readToml } from "../../../config/toml.ts";
import type { Folder } from "../../../session/feature.ts";

const MAX_FILE_BYTES = 64 * 1024;
const MAX_TOOLS_PER_FOLDER = 200;
const MAX_CHECKERS_KEPT = 1000;

const ToolFile = exact({
  name: Type.String({ pattern: "^[A-Za-z_][A-Za-z0-9_-]{0,63}$" }),
  description: Type.String({ minLength: 1 }),
  action_kind: oneOf("read", "write", "network", "agent", "shell"),
  command: Type.String({ minLength: 1 }),
  schema: optional(Type.Unknown()),
  timeout_ms: optional(Type.Integer({ minimum: 1, maximum: 86_400_000 })),
});

/** A provider refuses every request that lists a malformed schema. */
const Parameters = Type.Object({
  type: oneOf("object"),
  properties: Type.Record(text(), Type.Object({})),
});

export interface Definition extends Static<typeof ToolFile> {
  path: string;
  /** Where it runs: for a project's tool the workspace, so that its relative paths hold anywhere. */
  cwd: string;
  parameters: Table;
  findFault: (args: unknown) => string | undefined;
}

function parametersOf(given: unknown = {}): Table {
  const schema = typeof given === "string" ? jsonOrNothing(given) : given;
  if (!isTable(schema)) throw new OrcaError(extensionMessages.schemaNotTable());
  // A property that is named "type" is a table, and so is told from the keyword.
  const parameters =
    typeof schema.type === "string"
      ? { properties: {}, ...schema }
      : { type: "object", properties: schema, required: Object.keys(schema) };
  const fault = schemaFault(Parameters, parameters);
  if (fault) throw new OrcaError(extensionMessages.badSchema({ fault }));
  return parameters;
}

/** The files are read for every turn, and compiling their schemas is most of the work. */
const checkers = lruCache<Promise<Definition["findFault"]>>(MAX_CHECKERS_KEPT);

const checkerFor = (parameters: Table) =>
  checkers(JSON.stringify(parameters), () => checkerOf(parameters));

async function readDefinition(path: string, cwd: string): Promise<Definition> {
  const file = readToml(path, MAX_FILE_BYTES);
  const fault = schemaFault(ToolFile, file);
  if (fault) throw new OrcaError(fault);
  const fields = file as Static<typeof ToolFile>;
  const parameters = parametersOf(fields.schema);
  return { ...fields, path, cwd, parameters, findFault: await checkerFor(parameters) };
}

export const skipped = (path: string, cause: Phrase): Phrase =>
  extensionMessages.toolSkipped({
    path,
    cause: edited(cause, (text) => text.replace(`${path}, `, "")),
  });

export async function loadDefinitions(folder: Folder) {
  const byName = new Map<string, Definition>();
  const problems: Phrase[] = [];
  for (const source of foldersOf("tools", folder)) {
    const files = filesIn(source, ".toml");
    const cwd = source.origin === "project" ? folder.workspace : folder.cwd;
    if (files.length > MAX_TOOLS_PER_FOLDER)
      problems.push(
        extensionMessages.tooManyTools({ limit: MAX_TOOLS_PER_FOLDER, path: source.path }),
      );
    for (const { path } of files.slice(0, MAX_TOOLS_PER_FOLDER)) {
      try {
        const definition = await readDefinition(path, cwd);
        const twin = byName.get(definition.name)?.path;
        if (twin?.startsWith(source.path))
          throw new OrcaError(extensionMessages.sameName({ path: twin }));
        byName.set(definition.name, definition);
      } catch (error) {
        problems.push(skipped(path, whyUnreadable(error)));
      }
    }
  }
  return { definitions: [...byName.values()], problems };
}
