import { heads } from "#protocol/messages/common/heads";
import { origins } from "#protocol/messages/common/states/origin";
import { texts } from "#protocol/messages/tui/extensions";
import { keyHints } from "#protocol/messages/tui/key-hints";
import type { Context, Extension } from "../app/extension.ts";
import { pick } from "../panels/picker.ts";
import { shortPath } from "../text/short-path.ts";
import { muted, span, wrap } from "../text/styled.ts";

const list = ({ app, client }: Context) => client.request("skills/list", app.site);

async function showSkills(context: Context): Promise<void> {
  const { skills: all, problems } = await list(context);
  if (problems.length > 0) context.app.notify(problems.join("\n"), "warning");
  const picked = await pick(context.app, {
    title: heads.skills(),
    items: () => all,
    row: ({ id, origin, enabled }) => ({
      label: id,
      detail: enabled ? origins[origin]() : texts.skillOff({ origin: origins[origin]() }),
    }),
    preview: ({ description, path }, width) =>
      wrap([span(description), muted(path ? `\n${shortPath(path)}` : "")], width),
    pickLabel: keyHints.use(),
    empty: texts.noSkills(),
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
