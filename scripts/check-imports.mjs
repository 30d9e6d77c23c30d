// Fails when a source file imports against the directions in docs/architecture.md.
import { readFileSync, readdirSync } from "node:fs";
import { posix } from "node:path";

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
  const [part, , folder, feature] = file.split("/");
  if (specifier === "#tui")
    return part === "client-cli" ? undefined : "only the CLI starts the TUI";
  if (
    /^#protocol\/wire\/(methods|events)/.test(specifier) &&
    part.startsWith("client-") &&
    !isTypeOnly
  ) {
    return "clients stay thin: they import the schemas' types only";
  }
  if (!specifier.startsWith(".")) return undefined;
  const [toPart, , toFolder, toFeature] = posix.join(posix.dirname(file), specifier).split("/");
  if (toPart !== part) return "parts share code through #protocol only";
  if (part !== "daemon") return undefined;
  if (layerOf(folder) < 0) return `${folder} is in no layer`;
  if (toFolder !== folder && layerOf(toFolder) <= layerOf(folder)) {
    return `${toFolder} is not below ${folder}`;
  }
  const crossesFeatures = folder === "features" && toFolder === folder && toFeature !== feature;
  return crossesFeatures && !isTypeOnly
    ? "features meet in wiring/, and share types only"
    : undefined;
}

const importPattern = /(?:(?:import|export)( type)?\s[^;"]*?from |import\(|import )"([^"]+)"/g;
const faults = ["protocol", "daemon", "client-cli", "client-tui"]
  .flatMap((part) =>
    readdirSync(`${part}/src`, { recursive: true }).map(
      (name) => `${part}/src/${name.replaceAll("\\", "/")}`,
    ),
  )
  .filter((file) => file.endsWith(".ts") && !file.endsWith(".test.ts"))
  .flatMap((file) =>
    [...readFileSync(file, "utf8").matchAll(importPattern)].flatMap(([, type, specifier]) => {
      const fault = faultOf(file, specifier, type !== undefined);
      return fault ? [`${file} imports ${specifier}: ${fault}`] : [];
    }),
  );

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
