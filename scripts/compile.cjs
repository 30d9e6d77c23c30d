// Bundles each of Orca's processes into one CommonJS file, the form that V8's code cache takes,
// and the page into `web/`.
const { createHash } = require("node:crypto");
const { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { buildSync } = require("esbuild");
const { version } = require("../package.json");
const { webFiles } = require("./compile-web.cjs");

const packageRoot = join(__dirname, "..");

const entryPoints = {
  cli: "client-cli/src/main.ts",
  daemon: "daemon/src/main.ts",
  host: "daemon/src/commands/host/main.ts",
  keys: "daemon/src/config/key-store-process.ts",
  workflow: "daemon/src/features/agents/workflows/interpreter.ts",
  reader: "daemon/src/features/work/web/reader.ts",
  edit: "daemon/src/workspace/edit-worker.ts",
  pdf: "daemon/src/workspace/pdf-worker.ts",
  policy: "daemon/src/policy/worker.ts",
  tui: "client-tui/src/main.ts",
};

/** Native packages, and heavy ones that load from node_modules only when their feature is used. */
const external = [
  "#tui",
  "@agentclientprotocol/sdk",
  "@modelcontextprotocol/sdk",
  "@napi-rs/keyring",
  "@vscode/ripgrep",
  "@vscode/tree-sitter-wasm",
  "@xterm/*",
  "blessed",
  "emphasize",
  "esbuild",
  "jsonc-parser",
  "lmdb",
  "node-pty",
  "playwright-core",
  "quickjs-emscripten",
  "sharp",
  "turndown",
  "unpdf",
  "ws",
  "yaml",
];

/** Holds all that it needs and shows no `require`, so another bundler can take it into any format. */
const sdk = {
  entryPoints: { sdk: "protocol/src/node/sdk.ts" },
  external: [],
  banner: { js: "((require) => {" },
  footer: { js: "})(process.getBuiltinModule);" },
  // Without these, ws looks for two optional native packages.
  define: { "process.env.WS_NO_BUFFER_UTIL": "true", "process.env.WS_NO_UTF_8_VALIDATE": "true" },
};

function writeAtomically(path, content) {
  const temporary = `${path}.${process.pid}`;
  writeFileSync(temporary, content);
  renameSync(temporary, path);
}

function compile(outdir) {
  const options = {
    absWorkingDir: packageRoot,
    entryPoints,
    outdir,
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    target: "node20.19",
    external,
    loader: { ".md": "text" },
    supported: { "dynamic-import": false },
    // undici reads the global as it loads, which would load Node's own copy of undici too.
    define: { "import.meta.url": "importMetaUrl", "globalThis.Headers": "undefined" },
    logOverride: { "assign-to-define": "silent" },
    minifyWhitespace: true,
    minifySyntax: true,
    write: false,
  };
  const outputFiles = [options, { ...options, ...sdk }].flatMap(
    (each) => buildSync(each).outputFiles,
  );
  outputFiles.push(...webFiles(packageRoot, join(outdir, "web")));
  const assets = join(outdir, "web", "assets");
  mkdirSync(assets, { recursive: true });
  const hash = createHash("sha256");
  for (const file of outputFiles) {
    hash.update(file.contents);
    writeAtomically(file.path, file.contents);
  }
  // A name with no such ending is a file that another first run is still writing.
  for (const path of readdirSync(assets).map((name) => join(assets, name))) {
    const isStale = /\.(js|css)$/.test(path) && !outputFiles.some((file) => file.path === path);
    if (isStale) rmSync(path, { force: true });
  }
  // Written last: its presence says that the build is whole.
  const build = { version, id: hash.digest("hex").slice(0, 16), builtAt: Date.now() };
  writeAtomically(join(outdir, "build.json"), JSON.stringify(build));
}

module.exports = { compile };
if (require.main === module) compile(join(packageRoot, "dist"));
