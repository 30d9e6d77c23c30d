// Folders that a package manager or a build makes again. A name proves nothing: `out` may hold the
// only copy of a week's results. Each rule asks for a mark that the tool itself leaves.
import { basename, dirname } from "node:path";
import { namesIn } from "../base/files.ts";

interface Proof {
  name?: RegExp;
  /** Something in the folder. */
  holds?: RegExp;
  /** Something beside it: what it is made from. */
  beside?: RegExp;
  /** All that it holds, where people also keep work of their own in such a folder. */
  only?: RegExp;
}

const gradle = /^(build|settings)\.gradle(\.kts)?$/;
const packageJson = /^package\.json$/;
const venvPart = /^(pyvenv\.cfg|bin|lib(64)?|include|share|etc|man|scripts|\.gitignore|\.lock)$/i;
const condaPart =
  /^(conda(-meta|bin)|.+-conda.*|compiler_compat|s?bin|lib(32|64|exec)?|include|share|etc|man|info|docs?|ssl|var|shell|fonts|mkspecs|plugins|qml|translations|phrasebooks|resources|nvvm|targets|\..+)$/;

const proofs: Proof[] = [
  { holds: /^CACHEDIR\.TAG$/ },
  { holds: /^pyvenv\.cfg$/, only: venvPart },
  { holds: /^conda-meta$/, only: condaPart },
  {
    name: /^(node_modules|\.(next|nuxt|svelte-kit|turbo|parcel-cache|angular))$/,
    beside: packageJson,
  },
  {
    name: /^node_modules$/,
    holds: /^\.(package-lock\.json|modules\.yaml|yarn-(integrity|state\.yml))$/,
  },
  { name: /^__pycache__$/, holds: /\.pyc$/ },
  { name: /^\.[tn]ox$/, beside: /^(tox\.ini|noxfile\.py|pyproject\.toml|setup\.cfg)$/ },
  { name: /^CMakeFiles$/, beside: /^(CMakeCache\.txt|cmake_install\.cmake)$/ },
  { name: /^\.gradle$/, beside: gradle },
  { name: /^build$/, holds: /^(classes|intermediates|kotlin)$/, beside: gradle },
  {
    name: /^target$/,
    holds: /^(classes|maven-status|streams)$/,
    beside: /^(pom\.xml|build\.sbt)$/,
  },
  { name: /^obj$/, holds: /^project\.assets\.json$/ },
  { name: /^vendor$/, holds: /^autoload\.php$/, beside: /^composer\.json$/ },
  { name: /^Pods$/, holds: /^Manifest\.lock$/ },
  { name: /^_build$/, beside: /^(mix\.lock|dune-project)$/ },
  { name: /^deps$/, beside: /^mix\.lock$/ },
  { name: /^\.dart_tool$/, beside: /^pubspec\.yaml$/ },
  { name: /^\.build$/, beside: /^Package\.swift$/ },
  // A virtual environment may share its folder with a project, so only its packages count.
  { name: /^site-packages$/, holds: /\.(dist|egg)-info$/ },
];

/** `names` are those in the folder. Whether git tracks any of it is the caller's to ask. */
export function isMadeAgain(folder: string, names: string[]): boolean {
  if (names.includes(".git")) return false;
  const own = basename(folder);
  return proofs.some(
    ({ name, holds, beside, only }) =>
      (!name || name.test(own)) &&
      (!holds || names.some((each) => holds.test(each))) &&
      (!only || names.every((each) => only.test(each))) &&
      (!beside || namesIn(dirname(folder)).some((each) => beside.test(each))),
  );
}
