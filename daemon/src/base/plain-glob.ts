// Matches a glob without backtracking. As a regular expression, four stars can take hours on one path.
import picomatch from "picomatch";

/** From the offsets that a path can be matched up to, in order, to those after one more token. */
type Step = (path: string, offsets: number[]) => number[];

const tokens =
  /(?<=^|[/{,])\*\*\/|(?:\/|(?<=^|[{,]))\*\*(?=$|[},])|\*+|\{[^{}]*,[^{}]*\}|\[[^\]/]+\]|\\.|[^*?{[\\/]+|./gs;

/** Goes on from each offset for as long as `stopsAt` lets it, passing no character twice. */
const spanning =
  (stopsAt: (unit: string | undefined) => boolean): Step =>
  (path, offsets) => {
    const reached: number[] = [];
    for (let at of offsets) {
      if (at <= (reached.at(-1) ?? -1)) continue;
      do reached.push(at);
      while (at < path.length && !stopsAt(path[at++]));
    }
    return reached;
  };

const anyName = spanning((unit) => unit === "/");
const anyText = spanning(() => false);

/** Takes `length` characters wherever they fit. */
const taking =
  (length: number, fits: (path: string, at: number) => boolean): Step =>
  (path, offsets) => {
    const reached = [];
    for (const at of offsets) if (fits(path, at)) reached.push(at + length);
    return reached;
  };

const literal = (text: string) =>
  taking(text.length, (path, at) => path[at] === text[0] && path.startsWith(text, at));

const oneOf = (accepts: (unit: string) => boolean) =>
  taking(1, (path, at) => at < path.length && path[at] !== "/" && accepts(path.charAt(at)));

const inTurn =
  (...steps: Step[]): Step =>
  (path, offsets) =>
    steps.reduce((reached, step) => (reached.length > 0 ? step(path, reached) : reached), offsets);

function union(first: number[], second: number[]): number[] {
  const all = [];
  for (let i = 0, j = 0; i < first.length || j < second.length;) {
    const least = Math.min(first[i] ?? Infinity, second[j] ?? Infinity);
    if (first[i] === least) i++;
    if (second[j] === least) j++;
    all.push(least);
  }
  return all;
}

const either =
  (...steps: Step[]): Step =>
  (path, offsets) =>
    steps.map((step) => step(path, offsets)).reduce(union);

function stepOf(token: string): Step {
  if (token === "**/") return either(inTurn(), inTurn(anyText, literal("/")));
  if (token === "/**") return either(inTurn(), inTurn(literal("/"), anyText));
  if (token.startsWith("*")) return anyName;
  if (token === "?") return oneOf(() => true);
  if (/^\{./s.test(token)) return either(...token.slice(1, -1).split(",").map(stepsOf));
  if (/^\[./s.test(token)) {
    // `[slug]` may be a folder's very name.
    const set = picomatch.makeRe(token, { dot: true });
    return either(
      literal(token),
      oneOf((unit) => set.test(unit)),
    );
  }
  return literal(token.replace(/^\\(?=.)/s, ""));
}

const stepsOf = (glob: string): Step =>
  glob === "**" ? anyText : inTurn(...(glob.match(tokens) ?? []).map(stepOf));

/** Whether it has only `*`, `**`, `?`, `[abc]` and `{a,b}`, and none of picomatch's further syntax. */
export const isPlainGlob = (glob: string): boolean =>
  !/[()|"\\]|[\]}]\+|\[:|\{[^}]*(\{|\.\.)/.test(glob);

/** For plain globs, with any escapes. Its time is at most the globs' length times the path's. */
export function plainGlobTest(globs: string[], ignoresCase: boolean): (path: string) => boolean {
  const folded = (text: string) => (ignoresCase ? text.toLowerCase() : text);
  const tests = globs.map(folded).map((glob) => {
    const steps = stepsOf(glob);
    // A search asks about every file, and most lack some word of the glob.
    const words = (glob.match(tokens) ?? []).filter((token) => /^[^*?{[\\/]/.test(token));
    return (path: string) =>
      words.every((word) => path.includes(word)) && steps(path, [0]).at(-1) === path.length;
  });
  return (path) => path !== "" && tests.some((test) => test(folded(path)));
}
