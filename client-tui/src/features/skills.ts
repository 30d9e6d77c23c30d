import type { Context, Extension } from "../app/extension.ts";
import { pick } from "../panels/picker.ts";
import { shortPath } from "../text/short-path.ts";
import { muted, span, wrap } from "../text/styled.ts";

const list = ({ app, client }: Context) => client.request("skills/list", app.site);

async function showSkills(context: Context): Promise<void> {
  const { skills: all, problems } = await list(context);
  if (problems.length > 0) context.app.notify(problems.join("\n"), "warning");
  const picked = await pick(context.app, {
    title: "Skills",
    items: () => all,
    row: ({ id, origin, enabled }) => ({ label: id, detail: enabled ? origin : `${origin}, off` }),
    preview: ({ description, path }, width) =>
      wrap([span(description), muted(path ? `\n${shortPath(path)}` : "")], width),
    pickLabel: "use",
    empty: "No skills yet. Put one in .orca/skills/NAME/SKILL.md.",
  });
  if (picked) context.app.composer.insert(`$${picked.id} `);
}

const completions = async (context: Context, trigger: string, query: string) =>
  (await list(context)).skills
    .filter(({ id, enabled }) => enabled && id.startsWith(query))
    .map(({ id, description }) => ({ text: trigger + id, detail: description }));

export const skills: Extension = {
  commands: { skills: showSkills },
  completions: [
    { trigger: "$", complete: (context, query) => completions(context, "$", query) },
    // An `@` alone asks for files.
    { trigger: "@", complete: (context, query) => (query ? completions(context, "@", query) : []) },
  ],
};
