// Takes the hunks of some files out of a diff. Unlike a match of text, this holds for the shortest line.

const fileHeader = /^(?:---|\+\+\+) "?(.+?)"?(?:\t.*)?$/;

/** A name as the header gives it, and without the `a/` or the like that git puts before it. */
function namesIn(header = ""): string[] {
  const name = fileHeader.exec(header)?.[1];
  if (name === undefined || name === "/dev/null") return [];
  const bytes = Buffer.from(name)
    .toString("latin1")
    .replaceAll(/\\([0-7]{3})/g, (_, octal: string) =>
      String.fromCharCode(Number.parseInt(octal, 8)),
    );
  const plain = Buffer.from(bytes, "latin1").toString();
  return [plain, plain.replace(/^\w\//, "")];
}

/** Puts one `mark` in place of each such file's hunks. */
export function withoutHunks(
  lines: string[],
  isWithheld: (name: string) => boolean,
  mark: string,
): string[] {
  const kept: string[] = [];
  let isDropping = false;
  for (let at = 0; at < lines.length; at++) {
    const [line = "", next = "", third = ""] = lines.slice(at, at + 3);
    if (line.startsWith("--- ") && next.startsWith("+++ ") && third.startsWith("@@")) {
      isDropping = [...namesIn(line), ...namesIn(next)].some(isWithheld);
      kept.push(line, next, ...(isDropping ? [mark] : []));
      at++;
    } else {
      isDropping &&= /^[-+ @\\]/.test(line);
      if (!isDropping) kept.push(line);
    }
  }
  return kept;
}
