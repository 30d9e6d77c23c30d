import { dirname, join } from "node:path";
import { parseToml, urlsAt, urlsIn, urlsUnder } from "./formats.ts";
import { type Manager, or } from "./manager.ts";
import type { Paths, UserSettings } from "./user-settings.ts";

const NPM = "https://registry.npmjs.org";
const NPM_VARIABLES = /^p?npm_config_(.+)/i;

const npmrcs = (user: UserSettings): Paths => [
  user.env.NPM_CONFIG_USERCONFIG ?? user.env.npm_config_userconfig ?? user.inHome(".npmrc"),
  user.env.NPM_CONFIG_GLOBALCONFIG ?? user.env.npm_config_globalconfig,
  join(dirname(user.find("node") ?? "/"), "../etc/npmrc"),
  "/etc/npmrc",
];
const npmSettings = (user: UserSettings) =>
  [user.variables(NPM_VARIABLES), ...user.read(npmrcs(user))].join("\n");
const mainOfNpm = (text: string) => urlsUnder(/^registry$/, text).slice(0, 1);
const scopesOfNpm = (text: string) => urlsUnder(/^@.+:registry$|^registries$/, text);

const likeNpm = (name: string, ownFiles: (user: UserSettings) => Paths): Manager => ({
  programs: [name],
  isAsked: true,
  async urls(user) {
    const text = await user.ask({
      programs: [name],
      args: ["config", "list", "--json"],
      files: [...ownFiles(user), ...npmrcs(user)],
      variables: NPM_VARIABLES,
    });
    return [...or(mainOfNpm(text), NPM), ...scopesOfNpm(text)];
  },
});

export const javaScript: Manager[] = [
  likeNpm("npm", () => []),
  likeNpm("pnpm", (user) => [...user.inConfig("pnpm/rc"), ...user.inConfig("pnpm/config.yaml")]),
  {
    // Which Yarn runs is the project's choice, so the settings of both generations count.
    programs: ["yarn", "corepack"],
    urls(user) {
      const files = user.read([".yarnrc", ".yarnrc.yml"].map((name) => user.inHome(name)));
      const text = [user.variables(/^YARN_(.+)/i), ...files, npmSettings(user)].join("\n");
      const own = urlsUnder(/^(registry|npm_?registry_?server)$/i, text);
      const isPublic = own.every((url) => url.startsWith(NPM));
      return [...own, ...(isPublic ? ["https://registry.yarnpkg.com"] : []), ...scopesOfNpm(text)];
    },
  },
  {
    programs: ["corepack"],
    urls: ({ env }) => or(urlsIn(env.COREPACK_NPM_REGISTRY), NPM, "https://repo.yarnpkg.com"),
  },
  {
    // The headers that node-gyp builds against.
    programs: ["node"],
    urls(user) {
      const own = urlsUnder(/^dist[-_]?url$/, npmSettings(user));
      return or([...own, ...urlsIn(user.env.NODEJS_ORG_MIRROR)], "https://nodejs.org");
    },
  },
  {
    programs: ["bun"],
    async urls(user) {
      const files = user.read([user.inHome(".bunfig.toml"), ...user.inConfig(".bunfig.toml")]);
      const tables = await Promise.all(files.map(parseToml));
      const at = (path: string) => urlsAt([`*.install.${path}`, `*.install.${path}.url`], tables);
      const npm = npmSettings(user);
      const own = [...urlsIn(user.env.BUN_CONFIG_REGISTRY), ...at("registry"), ...mainOfNpm(npm)];
      return [...or(own, NPM), ...at("scopes.*"), ...scopesOfNpm(npm)];
    },
  },
  {
    programs: ["deno"],
    urls(user) {
      const npm = npmSettings(user);
      const jsr = or(urlsIn(user.env.JSR_URL), "https://jsr.io", "https://deno.land");
      return [...jsr, ...or(mainOfNpm(npm), NPM), ...scopesOfNpm(npm)];
    },
  },
];
