import { OrcaError, type Result, chooseMode, messageOf } from "#protocol";
import { keyStoreTexts } from "#protocol/messages/common/key-store";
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
  cancelLabel = "cancel",
): Promise<boolean> {
  for (;;) {
    const body = `Paste your ${provider} API key. It is tried, and then saved in the OS key store or in a file that only you can read.`;
    const key = await ask(app, {
      title: "Enter an API key",
      body,
      isSecret: true,
      cancelLabel,
    });
    if (!key) return false;
    try {
      const saving = app.client.request("auth/save", { provider, key, env: app.site.env });
      const { warnings } = await app.waitFor(keyStoreTexts.trying({ provider }), saving);
      for (const warning of warnings) app.notify(warning, "warning");
      app.notify("The key is saved.");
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
    if (valueOf(setting) !== value)
      app.notify(
        "Saved, but the environment or the project's config overrides it here.",
        "warning",
      );
  }
  await pick(app, {
    title: "Settings",
    items: () => common,
    row(setting) {
      const value = valueOf(setting);
      return {
        label: setting.label,
        detail: typeof value === "string" ? value : value ? "on" : "off",
      };
    },
    preview: (_, width) =>
      wrap(
        [muted(`Saved in ${shortPath(config.path)}. Set any other key with /config KEY VALUE.`)],
        width,
      ),
    actions: [{ key: "enter", label: "change", run: change }],
  });
}

export const settings: Extension = {
  commands: {
    async config({ app }, argument) {
      if (!argument) return showConfig(app);
      const [, key, value] = /^([^\s=]+)[\s=]+([^]+)$/.exec(argument) ?? [];
      if (!key) throw new OrcaError("Usage: /config KEY VALUE, as in /config theme light");
      await save(app, key, value);
      app.notify(`Saved ${key}.`);
    },
    async vim({ app }) {
      const { vimMode } = await save(app, "vim_mode", !app.preferences.vimMode);
      app.notify(`Vim keys are ${vimMode ? "on" : "off"}.`);
    },
    login: async ({ app }, provider) =>
      askForKey(app, provider || (await app.readConfig()).provider),
  },
};
