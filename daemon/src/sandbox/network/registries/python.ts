import { join } from "node:path";
import { parseToml, urlsAt, urlsIn, urlsUnder, valuesAt } from "./formats.ts";
import { type Manager, or } from "./manager.ts";

const PYPI = "https://pypi.org";

export const python: Manager[] = [
  {
    programs: ["pip", "pip3", "python3"],
    isAsked: true,
    async urls(user) {
      const text = await user.ask({
        programs: ["pip3", "pip"],
        args: ["config", "list"],
        files: [
          user.env.PIP_CONFIG_FILE,
          ...user.inConfig("pip/pip.conf"),
          user.inHome(".pip/pip.conf"),
          "/etc/pip.conf",
          "/etc/xdg/pip/pip.conf",
        ],
        variables: /^PIP_(.+)/,
      });
      const more = urlsUnder(/(^|\.)(extra[-_]index[-_]url|find[-_]links)$/, text);
      return [...or(urlsUnder(/(^|\.)index[-_]url$/, text), PYPI), ...more];
    },
  },
  {
    programs: ["uv"],
    async urls(user) {
      const { UV_CONFIG_FILE, UV_DEFAULT_INDEX, UV_INDEX_URL, UV_INDEX, UV_EXTRA_INDEX_URL } =
        user.env;
      const files = user.read([UV_CONFIG_FILE, ...user.inConfig("uv/uv.toml"), "/etc/uv/uv.toml"]);
      const tables = await Promise.all(files.map(parseToml));
      const at = (path: string) => urlsAt([`*.${path}`, `*.pip.${path}`], tables);
      const defaults = valuesAt("*.index.*", tables).filter(
        (index) => valuesAt("default", index)[0],
      );
      const main = [
        ...urlsIn(UV_DEFAULT_INDEX, UV_INDEX_URL),
        ...at("index-url"),
        ...urlsAt(["*.url"], defaults),
      ];
      const more = ["index.*.url", "extra-index-url.*", "find-links.*"].flatMap(at);
      return [...or(main, PYPI), ...more, ...urlsIn(UV_INDEX, UV_EXTRA_INDEX_URL)];
    },
  },
  {
    // Its sources are the project's alone, and the user's `repositories` are for publishing.
    programs: ["poetry", "pipenv", "pdm"],
    urls: ({ env }) => [
      PYPI,
      ...urlsIn(env.POETRY_PYPI_MIRROR_URL, env.PIPENV_PYPI_MIRROR, env.PDM_PYPI_URL),
    ],
  },
  {
    programs: ["conda", "mamba", "micromamba"],
    urls(user) {
      const files = user.read([
        user.env.CONDARC,
        ...[".condarc", ".conda/.condarc", ".mambarc"].map((name) => user.inHome(name)),
        ...user.inConfig("conda/.condarc"),
        user.env.CONDA_EXE && join(user.env.CONDA_EXE, "../../.condarc"),
        "/etc/conda/.condarc",
      ]);
      const text = [user.variables(/^CONDA_(.+)/), ...files].join("\n");
      return [
        ...or(urlsUnder(/^channel_alias$/, text), "https://conda.anaconda.org"),
        ...or(urlsUnder(/^default_channels$/, text), "https://repo.anaconda.com"),
        ...urlsUnder(/^(custom_(multi)?|mirrored_)?channels$/, text),
      ];
    },
  },
];
