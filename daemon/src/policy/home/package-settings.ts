// Package managers' own settings. Commands may read them, so that a private registry works.
import type { Environment } from "#protocol";
import { textOrEmpty } from "../../base/files.ts";
import { existingHomePaths, listOf, pathsIn } from "./paths.ts";

const files = [
  ...listOf(`
    .npmrc .yarnrc .yarnrc.yml .bunfig.toml .config/.bunfig.toml .config/pnpm/rc
    .config/pnpm/config.yaml Library/Preferences/pnpm/rc
    .pip/pip.conf .config/pip/pip.conf .config/uv/uv.toml .config/pdm/config.toml
    .config/pypoetry/config.toml .config/pypoetry/auth.toml .pydistutils.cfg
    .condarc .mambarc .config/conda/.condarc
    .cargo/config .cargo/config.toml .config/go/env
    .m2/settings.xml .m2/settings-security.xml .gradle/gradle.properties .gradle/init.gradle
    .gradle/init.gradle.kts .sbt/repositories .sbt/.credentials .ivy2/.credentials
    .gemrc .bundle/config .composer/config.json .composer/auth.json .config/composer/config.json
    .config/composer/auth.json .nuget/NuGet/NuGet.Config .config/NuGet/NuGet.Config .hex/hex.config
  `),
  ...listOf("pip/pip.conf pypoetry/config.toml pypoetry/auth.toml go/env").map(
    (name) => `Library/Application Support/${name}`,
  ),
];

const fileVariables = listOf(`
  NPM_CONFIG_USERCONFIG npm_config_userconfig NPM_CONFIG_GLOBALCONFIG npm_config_globalconfig
  PIP_CONFIG_FILE UV_CONFIG_FILE CONDARC GOENV GEMRC BUNDLE_USER_CONFIG
`);

export const packageSettingsOf = (home: string, env: Environment): string[] => [
  ...existingHomePaths(files, home, env),
  ...pathsIn(fileVariables, home, env),
];

/** `${NAME}` and `$NAME`, Maven's `${env.NAME}`, NuGet's `%NAME%` and Gradle's `getenv("NAME")`. */
const reference = /\$\{?(?:env\.)?(\w+)|%(\w+)%|getenv\(["'](\w+)/g;

export const variablesNamedIn = (file: string): string[] =>
  [
    ...textOrEmpty(file)
      .replaceAll(/^[ \t]*[#;].*/gm, "")
      .matchAll(reference),
  ].map(([, ...names]) => names.join(""));

/** Settings in the form of a variable. Those that serve only to publish are not among them. */
export const isPackageSetting = (name: string): boolean =>
  /^(p?npm_config_|YARN_(NPM_|REGISTRY)|COREPACK_|BUN_CONFIG_|PIP_|UV_(DEFAULT_|EXTRA_)?INDEX|POETRY_(HTTP_BASIC|REPOSITORIES)_|CARGO_REGISTRIES_|BUNDLE_\w+__|NuGetPackageSourceCredentials_|(GOPROXY|COMPOSER_AUTH|DENO_AUTH_TOKENS|COURSIER_CREDENTIALS)$)/i.test(
    name,
  );
