// Loads the SDK, also from inside another program's bundle. A bundler follows the two calls of
// `require` here, and nothing that is reached through `getBuiltinModule`.
const { realpathSync } = process.getBuiltinModule("node:fs");
const { createRequire } = process.getBuiltinModule("node:module");
const { delimiter, isAbsolute, join } = process.getBuiltinModule("node:path");

/** The `bin/load.cjs` of the Orca that this program can import or, failing that, of the one on the PATH. */
function findLoader({ PATH = "" }) {
  // A bundle that is an ES module has no `__filename`.
  const program = typeof __filename === "string" ? __filename : process.argv[1];
  const commands = PATH.split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, "orca"));
  for (const file of [program, ...commands]) {
    let loader;
    try {
      const manifest = createRequire(realpathSync(file)).resolve("orca/package.json");
      loader = realpathSync(join(manifest, "..", "bin", "load.cjs"));
    } catch {
      continue;
    }
    return createRequire(loader)(loader);
  }
  return undefined;
}

function loadBundle() {
  try {
    return require("../dist/sdk.cjs");
  } catch (error) {
    // An install from git has no bundles until its loader has run.
    const loader = findLoader(process.env);
    if (!loader) throw error;
    const bundle = join(loader.folder, "sdk.cjs");
    return createRequire(bundle)(bundle);
  }
}

module.exports = loadBundle().main({
  version: require("../package.json").version,
  findInstall: (env) => findLoader(env)?.install,
});
