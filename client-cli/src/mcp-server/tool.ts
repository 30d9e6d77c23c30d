// How a tool of `orca mcp serve` is declared. The schemas are plain, which keeps typebox out of the CLI.
// untranslated: a model reads all of this file's text.
import { type Client, type Environment, OrcaError } from "#protocol";

export interface Field<Value> {
  schema: object;
  isOptional?: boolean;
  /** Never set. It carries the type. */
  value?: Value;
}

/** What one call works with. */
export interface Call {
  client: Client;
  folderParams: { cwd: string; env: Environment | undefined };
  /** Whether `ORCA_MCP_ALLOW_EXEC=1` is set. */
  allowsExec: boolean;
  /** The longest that a wait may last. */
  maxWaitMs: number;
}

type Fields = Record<string, Field<unknown>>;
type ArgsOf<Declared extends Fields> = {
  [Name in keyof Declared]: Declared[Name] extends Field<infer Value> ? Value : never;
};

export interface OrcaTool<Declared extends Fields = Fields> {
  name: string;
  description: string;
  /** It changes something. */
  acts?: boolean;
  /** Its result holds text that agents or programs wrote. */
  relays?: boolean;
  fields: Declared;
  run(args: ArgsOf<Declared>, call: Call): Promise<object>;
}

export const tool = <Declared extends Fields>(declared: OrcaTool<Declared>) =>
  declared as unknown as OrcaTool;

export const text = (description: string, maxLength = 1000): Field<string> => ({
  schema: { type: "string", description, maxLength },
});
export const flag = (description: string): Field<boolean> => ({
  schema: { type: "boolean", description },
});
export const count = (description: string): Field<number> => ({
  schema: { type: "integer", description, minimum: 0, maximum: Number.MAX_SAFE_INTEGER },
});
export const oneOf = <const Value extends string>(
  description: string,
  ...values: Value[]
): Field<Value> => ({
  schema: { type: "string", description, enum: values },
});
export const optional = <Value>(field: Field<Value>): Field<Value | undefined> => ({
  ...field,
  isOptional: true,
});

export const selector = text(
  "A branch name, or id:ID, path:PATH, name:NAME, branch:BRANCH or issue:NUMBER",
  5000,
);

/** `what` completes "… needs ORCA_MCP_ALLOW_EXEC=1". */
export function requireExec({ allowsExec }: Call, what: string): void {
  if (!allowsExec)
    throw new OrcaError(
      `${what} needs ORCA_MCP_ALLOW_EXEC=1 in this MCP server's environment. Only the user can set that.`,
    );
}

/** Claude Code and Codex run a line that starts with `!` in a shell, unasked. Editing keys can bring any `!` there. */
export function checkForShellEscape(call: Call, text = ""): void {
  const hasEditingKeys = /(?![\t\n\r])\p{Cc}/u.test(text);
  if (hasEditingKeys ? text.includes("!") : /^\s*!/m.test(text))
    requireExec(call, "Giving an agent a line that starts with !");
}
