// The submodules in git's index. `git status` enters each, and obeys the config that it finds there.

const GITLINK = 0o160000;
const GITLINK_ENDING = Buffer.of(0xe0, 0);
const [HEADER_BYTES, MODE_AT, ID_AT] = [12, 24, 40];
const EXTENDED = 0x4000;

/** Most indexes have none. They are full of zeros, so the search is for the mode's last two bytes. */
function mayHoldGitlink(index: Buffer): boolean {
  for (let at = HEADER_BYTES; (at = index.indexOf(GITLINK_ENDING, at + 1)) >= 0;)
    if (index.readUInt32BE(at - 2) === GITLINK) return true;
  return false;
}

/** Their paths. It throws for an index that is cut short. */
export function gitlinksIn(index: Buffer, idBytes: number): string[] {
  if (!mayHoldGitlink(index)) return [];
  const isCompressed = index.readUInt32BE(4) === 4;
  const paths: string[] = [];
  let name = "";
  for (let left = index.readUInt32BE(8), at = HEADER_BYTES; left > 0; left--) {
    const isGitlink = index.readUInt32BE(at + MODE_AT) === GITLINK;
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
