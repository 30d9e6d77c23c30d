import { texts } from "#protocol/messages/tui/help";
import { keyHelp } from "#protocol/messages/tui/key-help";
import type { Context, Extension } from "../app/extension.ts";
import { view } from "../panels/viewer.ts";
import { type Line, bold, fields, span } from "../text/styled.ts";

const composerKeys = (): [string, string][] => [
  ["enter", texts.send()],
  ["shift+enter", texts.newLine()],
  // untranslated: the names of keys.
  ["up down", texts.earlierPrompts()],
  ["/ @ $ !", texts.triggers()],
  ["tab", texts.complete()],
];
const editingKeys = (): [string, string][] => [
  ["ctrl+a ctrl+e", texts.lineEnds()],
  ["alt+b alt+f", texts.moveByWord()],
  ["ctrl+w alt+d", texts.cutWord()],
  ["ctrl+u ctrl+k", texts.cutLine()],
  ["ctrl+y", texts.paste()],
  ["ctrl+_", texts.undo()],
  ["shift+drag", texts.select()],
  ["ctrl+z", texts.suspend()],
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
      description(),
    ]);
  return section(texts.keys(), [...composerKeys(), ...bound, ...editingKeys()], width);
}

function showHelp(context: Context): Promise<void> {
  const commands = context.app.commands.known.map(
    ({ name, takes, description }): [string, string] => [
      takes ? `/${name} ${takes}` : `/${name}`,
      description,
    ],
  );
  return view(context.app, {
    title: texts.title(),
    content: (width) => [
      ...section(texts.commands(), commands, width),
      [],
      ...keyRows(context, width),
    ],
  });
}

export const help: Extension = {
  commands: { help: showHelp },
  keys: [
    {
      keys: ["?"],
      description: keyHelp.listKeys,
      when: ({ app }) => app.composer.isEmpty,
      run: (context) =>
        view(context.app, {
          title: texts.keys(),
          content: (width) => keyRows(context, width).slice(1),
        }),
    },
  ],
};
