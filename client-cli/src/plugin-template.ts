// Writes a new plugin from client-cli/plugin-templates. It runs as it is, with nothing to install.
import { existsSync, mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { transformSync } from "esbuild";
import { OrcaError } from "#protocol";
import { texts } from "#protocol/messages/cli/plugin";

const PLACEHOLDER = "my-plugin";

function write(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

export function createPlugin(
  packageRoot: string,
  target: string,
  language: "typescript" | "python",
): void {
  const name = basename(target);
  if (!/^[A-Za-z0-9][\w.-]{0,63}$/.test(name)) throw new OrcaError(texts.badName({ name }));
  if (existsSync(target) && (!statSync(target).isDirectory() || readdirSync(target).length > 0))
    throw new OrcaError(texts.notEmpty({ path: target }));

  for (const part of ["common", language]) {
    const template = join(packageRoot, "client-cli", "plugin-templates", part);
    for (const file of readdirSync(template, { recursive: true, encoding: "utf8" })) {
      if (!statSync(join(template, file)).isFile()) continue;
      const content = readFileSync(join(template, file), "utf8").replaceAll(PLACEHOLDER, name);
      write(join(target, file.replace(PLACEHOLDER, name)), content);
      // Node 20 cannot run TypeScript, so the first build is done here.
      if (!file.endsWith(".ts")) continue;
      const { code } = transformSync(content, { loader: "ts" });
      write(join(target, "dist", `${basename(file, ".ts")}.js`), code);
    }
  }
}
