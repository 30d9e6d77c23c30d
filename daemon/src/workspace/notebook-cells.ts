// A Jupyter notebook as a reader sees it: each cell's source, then what it printed.
import { stripVTControlCharacters } from "node:util";
import { isObject } from "#protocol";
import { cutMiddle } from "../base/text.ts";
import type { Section } from "./sections.ts";

const MAX_OUTPUT_BYTES = 3000;
const MAX_BYTES_OF_OUTPUTS = 2 * MAX_OUTPUT_BYTES;
const CUT_ADVICE = "grep searches the whole output.";
const readableTypes = ["text/plain", "text/markdown", "text/latex", "text/html"];

type Fields = Record<string, unknown>;
type Mask = (text: string) => string;

/** Throws, with the reason, for a text that is no notebook of format 4. */
export function cellsOf(json: string): Fields[] {
  const notebook: unknown = JSON.parse(json);
  const cells = isObject(notebook) ? notebook.cells : undefined;
  if (!Array.isArray(cells) || !cells.every(isObject)) throw new Error("it has no list of cells");
  return cells;
}

/** Plots and pasted pictures. Their bytes would fill a page, and tell a model nothing. */
export const withoutBase64 = (text: string): string =>
  text.replaceAll(
    /(?<=;base64,|"(?:image\/[\w+]+|application\/pdf)": ?")[A-Za-z\d+/=]{100}[A-Za-z\d+/=\\]*/g,
    "[base64 left out]",
  );

/** The format stores a text whole, or as a list of lines. */
function textOf(value: unknown): string {
  const text = Array.isArray(value) ? value.join("") : typeof value === "string" ? value : "";
  return withoutBase64(text.replaceAll("\r\n", "\n"));
}

function displayed(data: Fields): string {
  const texts = readableTypes.map((type) => textOf(data[type])).filter(Boolean);
  const pictures = Object.keys(data).filter((type) => type.startsWith("image/"));
  // For rich output, the plain form is often only `<IPython.core.display.HTML object>`.
  const text = texts.find((each) => !/^<[\w.]+ object>$/.test(each)) ?? texts[0];
  const unshown = text ? pictures : Object.keys(data);
  return [text, ...unshown.map((type) => `(${type}, not shown)`)].filter(Boolean).join("\n");
}

function outputOf(output: Fields): [label: string, text: string] {
  if (output.output_type === "stream")
    return [output.name === "stderr" ? "stderr" : "stdout", textOf(output.text)];
  if (output.output_type !== "error")
    return ["result", isObject(output.data) ? displayed(output.data) : ""];
  const frames = Array.isArray(output.traceback) ? output.traceback.join("\n") : "";
  const trace = stripVTControlCharacters(frames);
  const summary = `${textOf(output.ename)}: ${textOf(output.evalue)}`;
  return ["error", trace.includes(summary) ? trace : `${summary}\n${trace}`];
}

/** As a terminal would leave it: without colours, and with only the last state of a progress bar. */
const asPrinted = (text: string): string =>
  stripVTControlCharacters(text)
    .split("\n")
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n")
    .trimEnd();

function outputsOf({ outputs }: Fields, mask: Mask): string {
  const shown = (Array.isArray(outputs) ? outputs : []).filter(isObject).map((output) => {
    const [label, text] = outputOf(output);
    // Masked before it is cut, since half of a secret would no longer be recognised.
    return `[${label}]\n${cutMiddle(mask(asPrinted(text)), MAX_OUTPUT_BYTES, CUT_ADVICE)}`;
  });
  return cutMiddle(shown.join("\n"), MAX_BYTES_OF_OUTPUTS, CUT_ADVICE);
}

/** Lazy, so that the cells after a page cost nothing. */
export function* sectionsOf(cells: Fields[], mask: Mask): Generator<Section> {
  for (const [index, cell] of cells.entries()) {
    const outputs = outputsOf(cell, mask);
    const source = mask(textOf(cell.source)).replace(/\n$/, "");
    yield {
      number: index + 1,
      heading: `Cell ${index + 1}: ${textOf(cell.cell_type).slice(0, 20)}`,
      lines: (outputs ? `${source}\n${outputs}` : source).split("\n"),
    };
  }
}
