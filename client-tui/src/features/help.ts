import type { Context, Extension } from "../app/extension.ts";
import { view } from "../panels/viewer.ts";
import { type Line, bold, fields, span } from "../text/styled.ts";

const composerKeys: [string, string][] = [
  ["enter", "Send, or queue during a turn"],
  ["shift+enter", "New line (also alt+enter, ctrl+j, or \\ before enter)"],
  ["up down", "Earlier prompts"],
  ["/ @ $ !", "Commands, files, skills, a shell command"],
  ["tab", "Complete"],
];
const editingKeys: [string, string][] = [
  ["ctrl+a ctrl+e", "Start and end of the line"],
  ["alt+b alt+f", "A word back and forward"],
  ["ctrl+w alt+d", "Cut a word back and forward"],
  ["ctrl+u ctrl+k", "Cut to the start and end of the line"],
  ["ctrl+y", "Paste what was cut"],
  ["ctrl+_", "Undo"],
  ["shift+drag", "Select text with the mouse"],
  ["ctrl+z", "Suspend"],
];

function section(title: string, pairs: [string, string][], width: number): Line[] {
  const rows = fields(pairs, width).map(([name, ...rest]) => [
    span(name?.text ?? "", { color: "accent" }),
    ...rest,
  ]);
  return [[bold(title)], ...rows];
}

function keyRows({ app }: Context, width: number): Line[] {
  const bound = app.extensions
    .flatMap(({ keys = [] }) => keys)
    .map(({ keys, description }): [string, string] => [
      keys[0]?.replace("escape", "esc") ?? "",
      description,
    ]);
  return section("Keys", [...composerKeys, ...bound, ...editingKeys], width);
}

function showHelp(context: Context): Promise<void> {
  const commands = context.app.commands.known.map(
    ({ name, takes, description }): [string, string] => [
      takes ? `/${name} ${takes}` : `/${name}`,
      description,
    ],
  );
  return view(context.app, {
    title: "Help",
    content: (width) => [...section("Commands", commands, width), [], ...keyRows(context, width)],
  });
}

export const help: Extension = {
  commands: { help: showHelp },
  keys: [
    {
      keys: ["?"],
      description: "List every key",
      when: ({ app }) => app.composer.isEmpty,
      run: (context) =>
        view(context.app, { title: "Keys", content: (width) => keyRows(context, width).slice(1) }),
    },
  ],
};
