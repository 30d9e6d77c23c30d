import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Span } from "./grammars.ts";
import type { Coloured, Job } from "./highlight-worker.ts";

/** The rest of longer code stays plain, since drawing its colours would hold up the page. */
const MAX_HIGHLIGHTED_LENGTH = 20_000;
/** Kept so that a row which comes back into sight has its colours at once. */
const MAX_REMEMBERED = 50;

type Answer = Omit<Job & Coloured, "id">;

const waiting = new Map<number, (lines: Coloured["lines"]) => void>();
let remembered: Answer[] = [];
let worker: Promise<Worker> | undefined;
let nextId = 0;

async function startWorker(): Promise<Worker> {
  const started = new Worker((await import("./highlight-worker.ts")).address, { type: "module" });
  started.addEventListener("message", ({ data: { id, lines } }: MessageEvent<Coloured>) => {
    waiting.get(id)?.(lines);
    waiting.delete(id);
  });
  return started;
}

async function colour(code: string, language: string): Promise<Answer> {
  const id = nextId++;
  (await (worker ??= startWorker())).postMessage({ id, code, language } satisfies Job, {});
  const lines = await new Promise<Coloured["lines"]>((resolve) => waiting.set(id, resolve));
  const others = remembered.filter((each) => !code.startsWith(each.code));
  const answer = { code, language, lines };
  remembered = [answer, ...others].slice(0, MAX_REMEMBERED);
  return answer;
}

/**
 * The spans of the first lines, once there are any: of all, unless the code is long or has just
 * grown. `language` may be a file's extension.
 */
export function useHighlight(code: string, language: string | undefined): Span[][] | undefined {
  const head = code.slice(0, MAX_HIGHLIGHTED_LENGTH);
  const [answer, setAnswer] = useState(() =>
    remembered.find((each) => each.code === head && each.language === language),
  );
  const [asking] = useState({ isOn: false });
  const fits = answer !== undefined && answer.language === language && head.startsWith(answer.code);
  useLayoutEffect(() => {
    // One question at a time, so that code which streams cannot pile them up.
    if (!language || asking.isOn || (fits && answer.code === head)) return;
    asking.isOn = true;
    colour(head, language).then(
      (given) => {
        asking.isOn = false;
        setAnswer(given);
      },
      // If the highlighter cannot be had, plain code will do.
      () => {},
    );
  }, [head, language, answer]);
  const lines = fits ? answer.lines : undefined;
  const isWhole = answer?.code.length === code.length;
  return useMemo(() => (isWhole ? lines : lines?.slice(0, -1)), [lines, isWhole]);
}

export const languageOf = (path: string): string | undefined => /[^./\\]+$/.exec(path)?.[0];
