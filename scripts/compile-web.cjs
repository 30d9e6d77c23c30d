// Bundles the page: one script and one style sheet for the first paint, and chunks for the rest.
const { createHash } = require("node:crypto");
const { readFileSync, readdirSync } = require("node:fs");
const { basename, join } = require("node:path");
const { buildSync } = require("esbuild");

const ENTRY = "client-web/src/main.ts";

/** Gives each file's `path` in `outdir` and its `contents`, the page after what it names. */
function webFiles(packageRoot, outdir) {
  const options = {
    absWorkingDir: packageRoot,
    bundle: true,
    minify: true,
    target: ["chrome123", "firefox125", "safari17.5"],
    // Said here, since esbuild reads no tsconfig.json once the package is inside node_modules.
    tsconfigRaw: { compilerOptions: { jsx: "react-jsx", jsxImportSource: "preact" } },
    write: false,
  };
  const { outputFiles, metafile } = buildSync({
    ...options,
    entryPoints: [ENTRY],
    outdir: join(outdir, "assets"),
    entryNames: "[name]-[hash]",
    format: "esm",
    splitting: true,
    // virtua is written for React.
    alias: { react: "preact/compat", "react-dom": "preact/compat" },
    metafile: true,
  });

  const urlOf = (path) => `assets/${basename(path)}`;
  const [script, { cssBundle, imports }] = Object.entries(metafile.outputs).find(
    ([, { entryPoint }]) => entryPoint === ENTRY,
  );
  const preloaded = imports.filter(({ kind }) => kind === "import-statement");
  const tags = [
    `<link rel="stylesheet" href="${urlOf(cssBundle)}" />`,
    `<script type="module" src="${urlOf(script)}"></script>`,
    ...preloaded.map(({ path }) => `<link rel="modulepreload" href="${urlOf(path)}" />`),
  ];
  // The entry's style sheet already holds those of the chunks.
  const assets = outputFiles.filter(
    ({ path }) => !path.endsWith(".css") || urlOf(path) === urlOf(cssBundle),
  );

  const firstPaint = [script, cssBundle, ...preloaded.map(({ path }) => path)].map(urlOf);
  const worker = buildSync({
    ...options,
    entryPoints: ["client-web/worker/sw.ts"],
    outdir,
    define: {
      FIRST_PAINT: JSON.stringify(firstPaint),
      CACHE: JSON.stringify(createHash("sha256").update(tags.join()).digest("hex").slice(0, 16)),
    },
  });

  const publicFolder = join(packageRoot, "client-web/public");
  const copies = readdirSync(publicFolder).map((name) => {
    const bytes = readFileSync(join(publicFolder, name));
    const contents =
      name === "index.html" ? String(bytes).replace("<!-- assets -->", tags.join("\n    ")) : bytes;
    return { path: join(outdir, name), contents };
  });
  return [...assets, ...worker.outputFiles, ...copies];
}

module.exports = { webFiles };
