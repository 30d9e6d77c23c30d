// What builds and tests need of the home's dot files. All else there is hidden.
import { basename, delimiter, dirname, isAbsolute, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Environment } from "#protocol";
import { entriesIn } from "../../base/files.ts";
import { isWithin, realPathOf } from "../../base/real-path.ts";
import { gitSettingsOf } from "./git-settings.ts";
import { packageSettingsOf } from "./package-settings.ts";
import { existingHomePaths, expandHome, listOf, ofSystem, pathsIn } from "./paths.ts";

const MAX_LINKS_PER_FOLDER = 200;

const under = (folder: string, names: string) => listOf(names).map((name) => `${folder}/${name}`);

/** Toolchains, their version managers and what they download. */
const toolchains = [
  ...listOf(`
    .asdf .proto .pkgx .nix-profile .nix-defexpr .guix-profile .linuxbrew
    .nvm .fnm .volta .nodenv .n .npm .npm-global .npm-packages .node-gyp .node_modules .yarn
    .pnpm-store .bun .deno .electron-gyp
    .pyenv .rye .pixi .conda .mamba .micromamba .miniconda .miniconda3 .virtualenvs .venv .venvs .poetry
    .cargo .rustup .go .goenv .gvm .zvm .ccache .conan2/p .vcpkg .emsdk .platformio .espressif
    .sdkman .jenv .jabba .jdks .m2 .gradle .ivy2 .sbt .konan .lein/self-installs
    .rbenv .rvm .rubies .gem .bundle .phpenv .composer .plenv .perlbrew .luarocks
    .dotnet .nuget .ghcup .cabal/bin .cabal/packages .cabal/store .stack/programs .stack/snapshots
    .stack/pantry .opam .elan .mix .hex .kiex .julia .juliaup .nimble .choosenim .swiftly .swiftpm
    .pub-cache .fvm .foundry/bin .svm .tfenv .terraform.d/plugins .terraform.d/plugin-cache
    .docker/cli-plugins
  `),
  ...under(".local", "bin lib lib64 libexec include opt pipx"),
  ...under(
    ".local/share",
    `mise rtx aquaproj-aqua fnm nvm pnpm uv pipx pdm hatch pypoetry virtualenv virtualenvs mamba gem
     coursier swiftly NuGet`,
  ),
  ...under(".local/state", "mise fnm_multishells nix/profiles cabal"),
  ...under(".config", "git mise asdf nvm go yarn/global composer ccache ruff"),
  ...under(
    ".cache",
    `mise node ms-playwright puppeteer Cypress electron prisma typescript pre-commit pipenv sccache
     bazel bazelisk coursier golangci-lint huggingface/hub huggingface/datasets torch`,
  ),
  ...under("Library", "Android/sdk Developer Fonts Frameworks Java Python R pnpm"),
  ...under("Library/Application Support", "fnm pipx pypoetry virtualenv Coursier"),
  ...under("Library/Caches", "Homebrew ms-playwright Cypress Coursier CocoaPods org.swift.swiftpm"),
  // The user's documents, like those beside the Library.
  "Library/CloudStorage",
  "Library/Mobile Documents",
];

/** Git's own, and those that tools look for in each folder above a project, and fail on if unreadable. */
const sharedSetting =
  /^\.(git(config|ignore|attributes|message|-?hooks|-?templates?).*|editorconfig|(rg|fd)?ignore|tool-versions|\w+-version|nvmrc|mise\.toml|(prettier|eslint|browserslist|babel|bazel|pylint)rc.*|clang-(format|tidy)|(rustfmt|ruff)\.toml|terminfo)$/;

const toolchainVariables = listOf(`
  ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR NVM_DIR FNM_DIR VOLTA_HOME PNPM_HOME BUN_INSTALL DENO_INSTALL
  NPM_CONFIG_PREFIX npm_config_prefix PLAYWRIGHT_BROWSERS_PATH PYENV_ROOT VIRTUAL_ENV WORKON_HOME
  CONDA_PREFIX MAMBA_ROOT_PREFIX PIPX_HOME UV_PYTHON_INSTALL_DIR UV_TOOL_DIR RUSTUP_HOME GOROOT GOPATH
  JAVA_HOME MAVEN_HOME SDKMAN_DIR ANDROID_HOME ANDROID_SDK_ROOT FLUTTER_ROOT PUB_CACHE RBENV_ROOT
  DOTNET_ROOT NUGET_PACKAGES OPAMROOT VCPKG_ROOT RIPGREP_CONFIG_PATH
  SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE GIT_SSL_CAINFO PIP_CERT
`);

const searchPaths = ["PATH", "NODE_PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "PKG_CONFIG_PATH"];
const skillFolders = [".agents/skills", ".claude/skills"];
const instructions = [".claude/CLAUDE.md", ".claude/rules", ".codex/AGENTS.md"];

const linksIn = (folder: string) =>
  entriesIn(folder)
    .filter((entry) => entry.isSymbolicLink())
    .slice(0, MAX_LINKS_PER_FOLDER)
    .map(({ name }) => join(folder, name));

/** A folder of programs with what they load. The folder above it may hold a login, as `~/.fly` does. */
function installedIn(folder: string): string[] {
  const [packages] = new RegExp(`^.*?\\${sep}node_modules(?=\\${sep}|$)`).exec(folder) ?? [];
  if (packages) return [folder, packages];
  const beside = basename(folder) === "bin" ? listOf("lib lib64 libexec include pyvenv.cfg") : [];
  return [folder, ...beside.map((name) => join(dirname(folder), name))];
}

/** Commands start Node and Orca's helpers, wherever those are installed. */
const ownInstall = () =>
  [dirname(process.execPath), dirname(dirname(fileURLToPath(import.meta.url)))].flatMap(
    installedIn,
  );

/**
 * Absolute paths, which may be links and may not exist.
 *
 * @param isUsers Whether no command can have written what is at this path.
 */
export function neededIn(
  { home, env, orcaHome }: { home: string; env: Environment; orcaHome: string },
  isUsers: (path: string) => boolean,
): string[] {
  const inHome = (names: string[]) => existingHomePaths(names, home, env);
  const usersLinksIn = (folder: string) => {
    const links = linksIn(folder);
    return links.length > 0 && isUsers(folder) ? links : [];
  };
  const known = inHome([...toolchains, ...instructions]);
  const searched = [...new Set(searchPaths.flatMap((name) => env[name]?.split(delimiter) ?? []))]
    .map((folder) => expandHome(folder, home))
    .filter((folder) => isAbsolute(folder) && (isWithin(folder, home) || !ofSystem.test(folder)));
  // The links that a toolchain has inside its own folder lead nowhere else.
  const programs = searched
    .filter((folder) => !known.some((root) => root !== folder && isWithin(folder, root)))
    .flatMap(usersLinksIn)
    .map((link) => realPathOf(link));
  const skills = [...inHome(skillFolders), join(orcaHome, "skills"), join(orcaHome, "plugins")];
  const git = gitSettingsOf(home, env, isUsers);
  return [
    ...known,
    ...entriesIn(home).flatMap(({ name }) => (sharedSetting.test(name) ? join(home, name) : [])),
    ...pathsIn(toolchainVariables, home, env),
    ...searched.flatMap(installedIn),
    ...programs.flatMap((program) =>
      dirname(dirname(program)) === home ? program : installedIn(dirname(program)),
    ),
    // The Orca home stays hidden. These count where they are links that lead out of it.
    join(orcaHome, "AGENTS.md"),
    ...skills,
    ...skills.flatMap(usersLinksIn),
    ...git.configs,
    ...git.named,
    ...packageSettingsOf(home, env),
    ...ownInstall(),
  ];
}
