import { OrcaError, type Result, chooseMode, messageOf } from "#protocol";
import { keyStoreTexts } from "#protocol/messages/common/key-store";
import { keyHints } from "#protocol/messages/tui/key-hints";
import { texts } from "#protocol/messages/tui/settings";
import type { App, Extension } from "../app/extension.ts";
import { pick } from "../panels/picker.ts";
import { ask } from "../panels/prompt.ts";
import { shortPath } from "../text/short-path.ts";
import { muted, wrap } from "../text/styled.ts";

type Setting = Result<"config/schema">["common"][number];

/** Returns whether a key was saved. */
export async function askForKey(
  app: App,
  provider: string,
  cancelLabel = keyHints.cancel(),
): Promise<boolean> {
  for (;;) {
    const body = texts.keyBody({ provider });
    const key = await ask(app, {
      title: texts.keyTitle(),
      body,
      isSecret: true,
      cancelLabel,
    });
    if (!key) return false;
    try {
      const saving = app.client.request("auth/save", { provider, key, env: app.folderParams.env });
      const { warnings } = await app.waitFor(keyStoreTexts.trying({ provider }), saving);
      for (const warning of warnings) app.notify(warning, "warning");
      app.notify(texts.keySaved());
      return true;
    } catch (error) {
      app.notify(messageOf(error), "danger");
    }
  }
}

async function save(app: App, key: string, value: unknown) {
  await app.setConfig(key, value);
  return app.readConfig();
}

async function showConfig(app: App): Promise<void> {
  const { common } = await app.client.persist("config/schema", {});
  let config = await app.readConfig();
  const valueOf = (setting: Setting) =>
    (config.values[setting.key] as Setting["default"] | undefined) ?? setting.default;
  async function change(setting: Setting): Promise<void> {
    const { key, label, values } = setting;
    const value =
      key === "mode"
        ? await chooseMode(app, { title: label, initial: config.mode ?? "auto-edit" })
        : values[(values.indexOf(valueOf(setting)) + 1) % values.length];
    if (value === undefined) return;
    config = await save(app, key, value);
    if (valueOf(setting) !== value) app.notify(texts.overridden(), "warning");
  }
  await pick(app, {
    title: texts.title(),
    items: () => common,
    row(setting) {
      const value = valueOf(setting);
      return {
        label: setting.label,
        detail: typeof value === "string" ? value : value ? texts.on() : texts.off(),
      };
    },
    preview: (_, width) => wrap([muted(texts.savedIn({ path: shortPath(config.path) }))], width),
    actions: [{ key: "enter", label: keyHints.change(), run: change }],
  });
}

export const settings: Extension = {
  commands: {
    async config({ app }, argument) {
      if (!argument) return showConfig(app);
      const [, key, value] = /^([^\s=]+)[\s=]+([^]+)$/.exec(argument) ?? [];
      if (!key) throw new OrcaError(texts.usage());
      await save(app, key, value);
      app.notify(texts.saved({ key }));
    },
    async vim({ app }) {
      const { vimMode } = await save(app, "vim_mode", !app.preferences.vimMode);
      app.notify(vimMode ? texts.vimOn() : texts.vimOff());
    },
    login: async ({ app }, provider) =>
      askForKey(app, provider || (await app.readConfig()).provider),
  },
};
