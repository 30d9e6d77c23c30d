// What a composer offers for the `/command`, `@mention` or `$skill` that is being typed.
import type { ActionContext } from "./context.ts";

const MAX_WORD_LENGTH = 300;

export interface Completion {
  /** Replaces the word being typed, trigger included. */
  text: string;
  label: string;
  detail?: string;
}

/** With its trigger. Empty when it is none that completes. */
export function wordToComplete(text: string, cursor: number): string {
  if (cursor === text.length && /^\/[\w:.-]*$/.test(text)) return text;
  const before = text.slice(Math.max(0, cursor - MAX_WORD_LENGTH), cursor);
  return text.startsWith("!") ? "" : (/(?<=^|\s)[@$]\S*$/.exec(before)?.[0] ?? "");
}

/** A folder stays open for more typing. */
export const completedText = ({ text }: Completion): string =>
  text.endsWith("/") ? text : `${text} `;

/** Files, skills and MCP resources. A source that fails offers nothing. */
export async function mentionsFor(
  { app, client, sessionId }: ActionContext,
  word: string,
): Promise<Completion[]> {
  const [trigger, query] = [word.charAt(0), word.slice(1)];
  const files = async () =>
    (await client.request("files/search", { ...app.folderParams, query, limit: 30 })).paths.map(
      (path) => ({
        text: /\s/.test(path) ? `@"${path}"` : `@${path}`,
        label: path,
      }),
    );
  const skills = async () =>
    (await client.request("skills/list", app.folderParams)).skills
      .filter(({ id, enabled }) => enabled && id.startsWith(query))
      .map(({ id, description }) => ({
        text: trigger + id,
        label: trigger + id,
        detail: description,
      }));
  const resources = async () =>
    (
      await client.request("mcp/resources", { ...app.folderParams, sessionId, query })
    ).resources.map(({ mention, name }) => ({
      text: mention,
      label: mention.slice(1),
      detail: name,
    }));
  // An `@` alone does not list every skill.
  const sources = trigger === "$" ? [skills] : [files, ...(query ? [skills] : []), resources];
  return (await Promise.all(sources.map((source) => source().catch(() => [])))).flat();
}
