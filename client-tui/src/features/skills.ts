import { heads } from "#protocol/messages/common/heads";
import { origins } from "#protocol/messages/common/states/origin";
import { texts } from "#protocol/messages/tui/extensions";
import { keyHints } from "#protocol/messages/tui/key-hints";
import type { Context, Extension } from "../app/extension.ts";
import { pick } from "../panels/picker.ts";
import { shortPath } from "../text/short-path.ts";
import { muted, span, wrap } from "../text/styled.ts";

async function showSkills({ app, client }: Context): Promise<void> {
  const { skills: all, problems } = await client.request("skills/list", app.folderParams);
  if (problems.length > 0) app.notify(problems.join("\n"), "warning");
  const picked = await pick(app, {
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
  if (picked) app.composer.insert(`$${picked.id} `);
}

export const skills: Extension = { commands: { skills: showSkills } };
