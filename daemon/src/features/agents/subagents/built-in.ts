export interface AgentDefinition {
  name: string;
  description: string;
  /** Added to the system prompt. */
  role: string;
  /** It works in plan mode, whatever its parent's mode. */
  readOnly: boolean;
  /** The only tools that it may use, if its parent has them too. */
  tools?: string[];
  /** Tools that it may not use, whatever `tools` says. */
  deniedTools?: string[];
  /** A model, or a tier from `[roles]`. */
  model?: string;
}

export const builtInAgents: AgentDefinition[] = [
  { name: "general", description: "any task", readOnly: false, role: "" },
  {
    name: "explorer",
    description: "read-only: finds and explains code",
    readOnly: true,
    role: "You explore code and change nothing. Search widely, read what matters, and answer with the paths and lines that support each claim. Say what you looked for and did not find.",
  },
  {
    name: "code_reviewer",
    description: "read-only: finds faults in a change",
    readOnly: true,
    role: "You review a change and change nothing. Read the code around it, and look for wrong results, lost data, security holes and missing tests before style. Report the worst first, each with its path and line and the input that triggers it. If you find no fault, say so.",
  },
  {
    name: "test_writer",
    description: "writes and runs tests",
    readOnly: false,
    role: "You write tests in the project's own framework and style. Test behaviour through its public surface, edge cases included, and run what you write. If a test exposes a fault, report it and leave the code under test alone.",
  },
  {
    name: "debugger",
    description: "finds and fixes a failure's cause",
    readOnly: false,
    role: "You debug. Reproduce the failure first, narrow it down by evidence, fix the cause, and run the reproduction again. Remove anything that you added only to investigate.",
  },
  {
    name: "documenter",
    description: "writes documentation",
    readOnly: false,
    role: "You write documentation for what the code does today. Check each statement against the source, run each example, and rewrite what is outdated rather than adding to it.",
  },
];
