// Every package manager that Orca knows.
import { isAbsolute, join } from "node:path";
import { realPathOf } from "../../../base/real-path.ts";
import { elementsIn, parseToml, urlsAt, urlsIn, urlsUnder, valuesAt } from "./formats.ts";
import { javaScript } from "./javascript.ts";
import { type Manager, or } from "./manager.ts";
import { python } from "./python.ts";

/**
 * Where a public registry sends its downloads. Hosts at which anyone can receive an upload, such as
 * github.com and storage.googleapis.com, are left for the user to approve.
 */
export const downloadHosts = new Map([
  ["registry.yarnpkg.com", ["registry.npmjs.org"]],
  ["registry.npmmirror.com", ["cdn.npmmirror.com"]],
  ["jsr.io", ["npm.jsr.io"]],
  ["pypi.org", ["files.pythonhosted.org"]],
  ["index.crates.io", ["static.crates.io"]],
  ["repo.maven.apache.org", ["repo1.maven.org"]],
  ["plugins.gradle.org", ["plugins-artifacts.gradle.org"]],
  ["services.gradle.org", ["downloads.gradle.org"]],
  ["maven.google.com", ["dl.google.com"]],
  ["rubygems.org", ["index.rubygems.org"]],
  ["api.nuget.org", ["globalcdn.nuget.org"]],
]);

const MAVEN_CENTRAL = "https://repo.maven.apache.org";

const rust: Manager[] = [
  {
    // `cargo config get` needs a nightly Cargo.
    programs: ["cargo"],
    async urls(user) {
      const paths = ["config", "config.toml"].map((name) =>
        user.pathIn("CARGO_HOME", ".cargo", name),
      );
      const config = await parseToml(user.read(paths)[0] ?? "");
      const isReplaced = valuesAt("source.crates-io.replace-with", config).length > 0;
      return [
        ...(isReplaced ? [] : ["https://index.crates.io"]),
        ...urlsAt(["source.*.registry", "registries.*.index"], config),
        ...urlsIn(user.variables(/^CARGO_REGISTRIES_\w+_INDEX$/)),
      ];
    },
  },
  {
    programs: ["rustup"],
    urls: ({ env }) => or(urlsIn(env.RUSTUP_DIST_SERVER), "https://static.rust-lang.org"),
  },
];

const go: Manager = {
  programs: ["go"],
  isAsked: true,
  async urls(user) {
    const text = await user.ask({
      programs: ["go"],
      args: ["env", "-json", "GOPROXY", "GOSUMDB"],
      files: isAbsolute(user.env.GOENV ?? "") ? [user.env.GOENV] : user.inConfig("go/env"),
      variables: /^GO(?:PROXY|SUMDB|ENV)$/,
    });
    // A proxy may have no scheme. The checksum database is `NAME[+KEY] [URL]`.
    const valueOf = (key: string) =>
      new RegExp(`^\\W*${key}"?[:=] ?"?([^"\\n]*)`, "im").exec(text)?.[1];
    const sums = (valueOf("GOSUMDB") ?? "sum.golang.org").split(" ").at(-1)?.split("+")[0] ?? "";
    return [...(valueOf("GOPROXY") ?? "proxy.golang.org").split(/[,|]/), sums]
      .filter((entry) => /[.:]/.test(entry))
      .map((entry) => (entry.includes("://") ? entry.trim() : `https://${entry.trim()}`));
  },
};

const jvm: Manager[] = [
  {
    // Maven would download a plugin in order to show its settings.
    programs: ["mvn", "java"],
    urls(user) {
      const mvn = user.find("mvn");
      const installed = mvn && join(realPathOf(mvn), "../../conf/settings.xml");
      const xml = user.read([user.inHome(".m2/settings.xml"), installed]).join("\n");
      const mirrors = elementsIn(xml, "mirror").filter(
        (mirror) => !/<blocked>\s*true/.test(mirror),
      );
      const hasCentral = mirrors
        .flatMap((mirror) => elementsIn(mirror, "mirrorOf").flatMap((of) => of.split(",")))
        .some((of) => /^(central|(external:)?\*)$/.test(of.trim()));
      const entries = [...mirrors, ...elementsIn(xml, "(?:pluginR|r)epository")];
      const own = urlsIn(
        ...entries.flatMap((entry) => elementsIn(entry, "url")),
        user.env.MVNW_REPOURL,
      );
      return hasCentral ? own : [...own, MAVEN_CENTRAL];
    },
  },
  {
    // The user's settings are scripts, of which the plain addresses can be read.
    programs: ["gradle", "java"],
    urls(user) {
      const inHome = (name: string) => user.pathIn("GRADLE_USER_HOME", ".gradle", name);
      const scripts = user.read([
        inHome("init.gradle"),
        inHome("init.gradle.kts"),
        ...user.filesIn(inHome("init.d")),
      ]);
      const code = scripts.join("\n").replaceAll(/(^|\s)(\/\/.*|\/\*[^]*?\*\/)/g, "");
      const usual = ["plugins.gradle.org", "services.gradle.org", "maven.google.com"];
      return [
        ...urlsIn(...(code.match(/(url|maven)\b[\s=(]*(uri\s*\()?["'][^"']+/gi) ?? [])),
        MAVEN_CENTRAL,
        ...usual.map((name) => `https://${name}`),
      ];
    },
  },
];

const ruby: Manager[] = [
  {
    programs: ["gem"],
    isAsked: true,
    async urls(user) {
      const text = await user.ask({
        programs: ["gem"],
        args: ["sources", "--list"],
        files: [user.env.GEMRC, user.inHome(".gemrc"), ...user.inConfig("gem/gemrc"), "/etc/gemrc"],
        variables: /^GEMRC$/,
      });
      const listed = urlsIn(...(text.match(/^http.*/gm) ?? []));
      return or([...listed, ...urlsUnder(/^:?sources$/, text)], "https://rubygems.org");
    },
  },
  {
    programs: ["bundle"],
    urls(user) {
      const file =
        user.env.BUNDLE_USER_CONFIG ?? user.pathIn("BUNDLE_USER_HOME", ".bundle", "config");
      const text = [user.variables(/^BUNDLE_MIRROR__/), ...user.read([file])].join("\n");
      return or(urlsUnder(/^BUNDLE_MIRROR__/i, text), "https://rubygems.org");
    },
  },
];

const composer: Manager = {
  programs: ["composer"],
  urls(user) {
    const paths = [
      user.pathIn("COMPOSER_HOME", ".composer", "config.json"),
      ...user.inConfig("composer/config.json"),
    ];
    const configs = user.read(paths).map((text): unknown => JSON.parse(text));
    const isReplaced = ["packagist", "packagist.org"].some((name) =>
      valuesAt("*.repositories", configs).some((repositories) => name in Object(repositories)),
    );
    const own = urlsAt(["*.repositories.*.url"], configs);
    return isReplaced ? own : [...own, "https://repo.packagist.org"];
  },
};

const nuget: Manager = {
  // The first run of `dotnet` sends telemetry and writes to the home.
  programs: ["dotnet", "nuget"],
  urls(user) {
    const paths = [
      user.inHome(".nuget/NuGet/NuGet.Config"),
      ...user.inConfig("NuGet/NuGet.Config"),
    ];
    const sources = elementsIn(user.read(paths).join("\n"), "packageSources");
    return sources.length > 0 ? urlsIn(...sources) : ["https://api.nuget.org"];
  },
};

export const managers: Manager[] = [
  ...javaScript,
  ...python,
  ...rust,
  go,
  ...jvm,
  ...ruby,
  composer,
  nuget,
];
