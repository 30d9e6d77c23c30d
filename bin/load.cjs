// Loads a bundle through V8's code cache. An install from git has no bundles, so it builds them first.
const fs = require("node:fs");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { Script } = require("node:vm");

const packageRoot = join(__dirname, "..");
const isBuilt = (folder) => fs.existsSync(join(folder, "build.json"));

function isWritable(folder) {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

const inUserCache = (name) => join(require("node:os").homedir(), ".cache", "orca", name);

/** Where a read-only install builds: named by its sources, so an upgrade never finds an old build. */
function folderInUserCache() {
  const hash = require("node:crypto").createHash("sha256");
  hash.update(fs.readFileSync(join(packageRoot, "package.json")));
  for (const part of ["protocol", "daemon", "client-cli", "client-tui", "client-web"]) {
    const names = fs.readdirSync(join(packageRoot, part), { recursive: true, encoding: "utf8" });
    for (const name of names.sort((a, b) => (a < b ? -1 : 1))) {
      if (/\.(tsx?|md|css|html|webmanifest|svg|png)$/.test(name))
        hash.update(fs.readFileSync(join(packageRoot, part, name)));
    }
  }
  return inUserCache(hash.digest("hex").slice(0, 16));
}

function findOrMakeBuild() {
  const dist = join(packageRoot, "dist");
  if (isBuilt(dist)) return dist;
  const folder = isWritable(packageRoot) ? dist : folderInUserCache();
  if (!isBuilt(folder)) require("../scripts/compile.cjs").compile(folder);
  return folder;
}

const folder = findOrMakeBuild();
const install = {
  packageRoot,
  buildFolder: folder,
  build: JSON.parse(fs.readFileSync(join(folder, "build.json"), "utf8")),
};

const cacheFolder = isWritable(folder) ? folder : inUserCache("code");

function readCache(path) {
  try {
    return fs.readFileSync(path);
  } catch {
    // It may be missing, or belong to another user.
    return undefined;
  }
}

function saveCache(script, name, path) {
  // Threads share a pid, and two of them may save the same cache.
  const { threadId } = require("node:worker_threads");
  const temporary = join(cacheFolder, `${name}.${process.pid}-${threadId}.cache`);
  try {
    fs.mkdirSync(cacheFolder, { recursive: true });
    for (const file of fs.readdirSync(cacheFolder)) {
      const other = join(cacheFolder, file);
      if (file.startsWith(`${name}.`) && file.endsWith(".cache") && other !== path)
        fs.rmSync(other, { force: true });
    }
    // V8 does not check a cache's content, so a power cut must not leave half of one.
    fs.writeFileSync(temporary, script.createCachedData(), { flush: true });
    fs.renameSync(temporary, path);
  } catch {
    // A read-only or full disk costs only start-up time.
  }
}

const cacheSavers = [];

/** A cache holds the functions that have run so far, so the later it is saved the better. */
function saveCacheLater(script, name, path) {
  const save = () => saveCache(script, name, path);
  cacheSavers.push(save);
  process.once("exit", save);
}

function load(name, cacheName = name) {
  const filename = join(folder, `${name}.cjs`);
  const cachePath = join(cacheFolder, `${cacheName}.${install.build.id}.cache`);
  const cachedData = readCache(cachePath);
  const source = `(function (module, require, __filename, __dirname, importMetaUrl) {${fs.readFileSync(filename, "utf8")}\n})`;
  const script = new Script(source, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) saveCacheLater(script, cacheName, cachePath);
  const bundle = { exports: {} };
  const requireInBundle = (id) => (id === "#tui" ? load("tui") : require(id));
  requireInBundle.resolve = require.resolve;
  // Without it, yargs searches the user's folders for a package.json.
  requireInBundle.main = module;
  script.runInThisContext()(
    bundle,
    requireInBundle,
    __filename,
    __dirname,
    pathToFileURL(__filename).href,
  );
  return bundle.exports;
}

/** For the SDK, which is loaded as an ordinary module. */
Object.assign(exports, { install, folder });

/** Runs the `main` of a bundle, telling it which install it belongs to. */
exports.run = (name, cacheName) => load(name, cacheName).main(install);

/** For a process that may not live to its exit. */
exports.saveCaches = () => cacheSavers.forEach((save) => save());
