// Fails when a source file imports against the directions in docs/architecture.md, when imports
// go in a circle, or when the client core would not run in a browser.
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { posix } from "node:path";
import { build } from "esbuild";

/** The daemon's folders, highest first. Each may import only itself and the lines below it. */
const daemonLayers = [
  ["main.ts"],
  ["wiring"],
  ["server"],
  ["features"],
  ["session"],
  ["agent"],
  ["tools"],
  ["turn"],
  ["context", "commands"],
  ["scheduler"],
  ["journal"],
  ["store", "models", "mcp", "policy", "sandbox", "workspace"],
  ["config"],
  ["base"],
];
const layerOf = (folder) => daemonLayers.findIndex((layer) => layer.includes(folder));

function faultOf(file, specifier, isTypeOnly) {
  const [part, , folder, group, feature] = file.split("/");
  if (specifier === "#tui")
    return part === "client-cli" ? undefined : "only the CLI starts the TUI";
  if (
    /^#protocol\/wire\/(methods|events)/.test(specifier) &&
    part.startsWith("client-") &&
    !isTypeOnly
  ) {
    return "clients stay thin: they import the schemas' types only";
  }
  if (part === "client-web" && /^(node:|#protocol$|#protocol\/node\/)/.test(specifier))
    return "the page runs in a browser: import #protocol/core";
  if (!specifier.startsWith(".")) return undefined;
  const [toPart, , toFolder, toGroup, toFeature] = posix
    .join(posix.dirname(file), specifier)
    .split("/");
  if (toPart !== part) return "parts share code through #protocol only";
  if (part !== "daemon") return undefined;
  if (layerOf(folder) < 0) return `${folder} is in no layer`;
  if (toFolder !== folder && layerOf(toFolder) <= layerOf(folder)) {
    return `${toFolder} is not below ${folder}`;
  }
  const crossesFeatures =
    folder === "features" && toFolder === folder && (toGroup !== group || toFeature !== feature);
  return crossesFeatures && !isTypeOnly
    ? "features meet in wiring/, and share types only"
    : undefined;
}

const importPattern = /(?:(?:import|export)( type)?\s[^;"]*?from |import\(|import )"([^"]+)"/g;
const files = ["protocol", "daemon", "client-cli", "client-tui", "client-web"]
  .flatMap((part) =>
    readdirSync(`${part}/src`, { recursive: true }).map(
      (name) => `${part}/src/${name.replaceAll("\\", "/")}`,
    ),
  )
  .filter((file) => /\.tsx?$/.test(file) && !file.endsWith(".test.ts"));
const importsOf = new Map(
  files.map((file) => [file, [...readFileSync(file, "utf8").matchAll(importPattern)]]),
);

const directionFaults = () =>
  [...importsOf].flatMap(([file, imports]) =>
    imports.flatMap(([, type, specifier]) => {
      const fault = faultOf(file, specifier, type !== undefined);
      return fault ? [`${file} imports ${specifier}: ${fault}`] : [];
    }),
  );

function targetOf(file, specifier) {
  if (specifier.startsWith(".")) return posix.join(posix.dirname(file), specifier);
  return specifier.replace(/^#protocol(\/.*)?$/, (_, path = "/index") => `protocol/src${path}.ts`);
}

/** Imports of types count: they tie files together for a reader as any other does. */
function circleFaults() {
  const faults = new Set();
  const visited = new Set();
  function visit(file, path) {
    if (path.includes(file))
      faults.add(`An import circle: ${[...path.slice(path.indexOf(file)), file].join(" > ")}`);
    if (visited.has(file)) return;
    visited.add(file);
    for (const [, , specifier] of importsOf.get(file) ?? [])
      visit(targetOf(file, specifier), [...path, file]);
  }
  for (const file of files) visit(file, []);
  return [...faults];
}

/** The bundler finds Node's modules, in packages too. The compiler finds its globals. */
async function browserFaults() {
  const { errors } = await build({
    entryPoints: files.filter((file) => /^protocol\/src\/(?!node\/|index\.ts)/.test(file)),
    bundle: true,
    platform: "browser",
    outdir: "unwritten",
    write: false,
    logLevel: "silent",
  }).catch((failure) => failure);
  const tsc = ["node_modules/typescript/bin/tsc", "-p", "protocol/tsconfig.browser.json"];
  const { status, stdout, stderr } = spawnSync(process.execPath, tsc, { encoding: "utf8" });
  return [
    ...errors.map(({ location, text }) => `${location?.file}: ${text}`),
    ...(status === 0 ? [] : [(stdout + stderr).trim()]),
  ].map((fault) => `In protocol/src, only node/ may use Node. For a browser: ${fault}`);
}

const faults = [...directionFaults(), ...circleFaults(), ...(await browserFaults())];
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
