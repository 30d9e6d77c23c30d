// The kinds of subagent: built in, then the user's files, then a trusted project's.
import Type from "typebox";
import { OrcaError } from "#protocol";
import { subagentMessages } from "#protocol/messages/daemon/subagents";
import { optional, text } from "#protocol/wire/schema";
import { readTextFile } from "../../../base/files.ts";
import { splitFrontMatter } from "../../../base/front-matter.ts";
import { type Phrase, phraseOf } from "../../../base/phrases.ts";
import { schemaFault } from "../../../base/validate.ts";
import { filesIn, foldersOf } from "../../../config/folders.ts";
import type { SessionScope } from "../../../turn/turn.ts";
import { foreignAgents, spelling } from "../../../tools/foreign-names.ts";
import { type AgentDefinition, builtInAgents } from "./built-in.ts";
import { narrowed, toolNamesIn, withCompanions } from "./tool-list.ts";

const MAX_FILE_BYTES = 64 * 1024;
/** Descriptions are in every request. */
const MAX_DESCRIPTION_LENGTH = 1000;

const ToolList = optional(Type.Union([Type.Array(text()), text()]));
const FrontMatter = Type.Object({
  name: Type.String({ pattern: "^[\\w-]{1,64}$" }),
  description: Type.String({ minLength: 1 }),
  extends: optional(text()),
  tools: ToolList,
  disallowedTools: ToolList,
  permissionMode: optional(text()),
  model: optional(text()),
});
type AgentFile = Type.Static<typeof FrontMatter> & { body: string; path: string };

export interface Agents {
  agents: AgentDefinition[];
  faults: { name: string; message: Phrase }[];
}

async function readAgentFile(name: string, path: string): Promise<AgentFile> {
  const source = readTextFile(path, MAX_FILE_BYTES) ?? "";
  const { fields, body } = await splitFrontMatter(source, Object.keys(FrontMatter.properties));
  const named = { name, ...fields };
  const fault = schemaFault(FrontMatter, named);
  if (fault) throw new OrcaError(subagentMessages.badFrontMatter({ fault }));
  return { ...(named as Type.Static<typeof FrontMatter>), body, path };
}

/** A file can take tools away from the agent that it extends, and never add any. */
function resolve(
  file: AgentFile,
  files: Map<string, AgentFile>,
  below: string[] = [],
): AgentDefinition {
  const baseName = file.extends ?? "general";
  const baseFile =
    file.extends === undefined || baseName === file.name ? undefined : files.get(baseName);
  if (baseFile && below.includes(baseName))
    throw new OrcaError(subagentMessages.circularExtends({ baseName }));
  const base = baseFile
    ? resolve(baseFile, files, [...below, file.name])
    : builtInAgents.find(({ name }) => name === baseName);
  if (!base) throw new OrcaError(subagentMessages.unknownBase({ baseName }));
  const listed = file.tools === undefined ? undefined : withCompanions(toolNamesIn(file.tools));
  const description = file.description.replaceAll(/\s+/g, " ").trim();
  return {
    name: file.name,
    description: description.slice(0, MAX_DESCRIPTION_LENGTH).toWellFormed(),
    role: [base.role, file.body].filter(Boolean).join("\n\n"),
    readOnly: base.readOnly || file.permissionMode?.toLowerCase() === "plan",
    tools: narrowed(listed, base.tools),
    deniedTools: [...(base.deniedTools ?? []), ...toolNamesIn(file.disallowedTools)],
    model: file.model ?? base.model,
  };
}

export async function loadAgents(scope: SessionScope): Promise<Agents> {
  const found = foldersOf("agents", scope).flatMap((source) => filesIn(source, ".md"));
  const agents = new Map(builtInAgents.map((agent) => [agent.name, agent]));
  const faults: Agents["faults"] = [];
  const reject = (name: string, path: string, error: unknown) => {
    // What the file meant to replace may have more authority than its author wanted.
    agents.delete(name);
    faults.push({ name, message: subagentMessages.notLoaded({ path, cause: phraseOf(error) }) });
  };

  const files = new Map<string, AgentFile>();
  for (const { name, path } of found) {
    await readAgentFile(name, path).then(
      (file) => files.set(file.name, file),
      (error: unknown) => reject(name, path, error),
    );
  }
  for (const file of files.values()) {
    try {
      agents.set(file.name, resolve(file, files));
    } catch (error) {
      reject(file.name, file.path, error);
    }
  }
  return { agents: [...agents.values()], faults };
}

/** Some models give an empty text for each parameter that they do not use. */
export async function findAgent(scope: SessionScope, asked?: string): Promise<AgentDefinition> {
  const type = asked || "general";
  const { agents, faults } = await loadAgents(scope);
  const fault = faults.find(({ name }) => name === type);
  const named = (wanted?: string) => agents.find(({ name }) => name === wanted);
  const agent = named(type) ?? (fault ? undefined : named(foreignAgents.get(spelling(type))));
  if (agent) return agent;
  const known = agents.map(({ name }) => name).join(", ");
  throw new OrcaError(fault?.message ?? subagentMessages.unknownType({ type, known }));
}
