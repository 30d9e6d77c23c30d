// Folders that a package manager or a build makes again. A name proves nothing: `out` may hold the
// only copy of a week's results. Each rule asks for a mark that the tool itself leaves.
import { basename, dirname } from "node:path";
import { namesIn } from "../base/files.ts";

/** Each has a name or a mark. */
interface Proof {
  name?: RegExp;
  /** A name in the folder, whatever the folder's own is. */
  mark?: string;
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
  { mark: "CACHEDIR.TAG" },
  { mark: "pyvenv.cfg", only: venvPart },
  { mark: "conda-meta", only: condaPart },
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

// A scan asks about every folder, and nearly all fail both of these.
const anyName = RegExp(proofs.flatMap(({ name }) => name?.source ?? []).join("|"));
const marks = proofs.flatMap(({ mark }) => mark ?? []);

/** `names` are those in the folder. Whether git tracks any of it is the caller's to ask. */
export function isRegenerable(folder: string, names: string[]): boolean {
  const own = basename(folder);
  const isCandidate = anyName.test(own) || marks.some((mark) => names.includes(mark));
  if (!isCandidate || names.includes(".git")) return false;
  return proofs.some(
    ({ name, mark, holds, beside, only }) =>
      (!name || name.test(own)) &&
      (!mark || names.includes(mark)) &&
      (!holds || names.some((each) => holds.test(each))) &&
      (!only || names.every((each) => only.test(each))) &&
      (!beside || namesIn(dirname(folder)).some((each) => beside.test(each))),
  );
}
