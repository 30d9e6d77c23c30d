// The submodules in git's index. `git status` enters each, and obeys the config that it finds there.

const GITLINK = Buffer.of(0, 0, 0xe0, 0);
const [HEADER_BYTES, MODE_AT, ID_AT] = [12, 24, 40];
const EXTENDED = 0x4000;

/** Their paths. It throws for an index that is cut short. */
export function gitlinksIn(index: Buffer, idBytes: number): string[] {
  if (!index.includes(GITLINK)) return [];
  const isCompressed = index.readUInt32BE(4) === 4;
  const paths: string[] = [];
  let name = "";
  for (let left = index.readUInt32BE(8), at = HEADER_BYTES; left > 0; left--) {
    const isGitlink = index.readUInt32BE(at + MODE_AT) === 0o160000;
    const flagsAt = at + ID_AT + idBytes;
    let start = flagsAt + (index.readUInt16BE(flagsAt) & EXTENDED ? 4 : 2);
    if (isCompressed) {
      // Each name is the one before, less so many bytes, and a new ending.
      let dropped = index.readUInt8(start) & 0x7f;
      while (index.readUInt8(start++) & 0x80)
        dropped = ((dropped + 1) << 7) | (index.readUInt8(start) & 0x7f);
      name = name.slice(0, name.length - dropped);
    } else name = "";
    const end = index.indexOf(0, start);
    if (end < 0) break;
    if (isCompressed || isGitlink) name += index.toString("latin1", start, end);
    if (isGitlink) paths.push(Buffer.from(name, "latin1").toString());
    at = isCompressed ? end + 1 : at + ((end - at + 8) & ~7);
  }
  return paths;
}
