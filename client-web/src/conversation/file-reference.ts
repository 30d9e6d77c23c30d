// Which texts name a file. Nothing here looks at the disk, so it goes by their shape.
export interface FileReference {
  path: string;
  line?: number;
}

const MAX_LENGTH = 500;
/** As in `:12`, `:12:5`, `:12-20` and `#L12-L20`. */
const place = /(?::|#L)(\d+)(?:[:-]L?\d+)?$/;
const address = /^([a-z][\w+.-]+:|[#?~]|\/\/)/i;
const hostName = /^[\w.-]+\.(com|org|net|io|dev)(\/|$)/;
const plainPath = /^([a-z]:)?[\p{L}\p{N}_@+.()[\]/\\-]+\.[a-z]\w*$/iu;
/** Any other name with no folder and no line may as well be `item.price`. */
const rootFile = /\.(md|json|toml|ya?ml|txt)$/;

/** For a text that is known to be an address of some kind, as a link's is. */
export function fileAt(target: string): FileReference | undefined {
  const [suffix = "", line] = place.exec(target) ?? [];
  const path = target.slice(0, target.length - suffix.length).replace(/^(file:\/\/|\.\/)/, "");
  if (!path || path.endsWith("/") || address.test(path) || hostName.test(path)) return undefined;
  return { path, line: Number(line) || undefined };
}

/** For a text that may be anything, as inline code may. */
export function fileNamedBy(text: string): FileReference | undefined {
  const file = text.length <= MAX_LENGTH ? fileAt(text) : undefined;
  if (!file || !plainPath.test(file.path)) return undefined;
  return file.line || /[/\\]/.test(file.path) || rootFile.test(file.path) ? file : undefined;
}
