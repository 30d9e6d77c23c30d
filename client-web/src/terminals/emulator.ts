// xterm.js, in the page's colours, and kept from acting for the program that it shows.
import { type ITheme, Terminal } from "@xterm/xterm";
// As text, since any other style sheet joins the one that the first paint waits for.
import styles from "@xterm/xterm/css/xterm.css" with { type: "text" };

document.head.append(Object.assign(document.createElement("style"), { textContent: styles }));

const SCROLLBACK_LINES = 5000;
const MIN_CONTRAST = 4.5;

/** The task host's emulator answers these. A second answer, from here, would arrive as typing. */
const queries = [
  { final: "c" },
  { prefix: ">", final: "c" },
  { final: "n" },
  { prefix: "?", final: "n" },
  { intermediates: "$", final: "p" },
  { prefix: "?", intermediates: "$", final: "p" },
];
/** Asking for colours and setting them, links (8) and the clipboard (52). */
const ignoredCommands = [4, 8, 10, 11, 12, 52];

const colours = {
  red: "danger",
  green: "success",
  yellow: "warning",
  blue: "accent",
  magenta: "code-keyword",
  cyan: "code-type",
  brightBlack: "faint",
  brightRed: "danger",
  brightGreen: "code-string",
  brightYellow: "code-number",
  brightBlue: "code-title",
  brightMagenta: "code-keyword",
  brightCyan: "code-type",
  background: "bg-sunken",
  cursorAccent: "bg-sunken",
  foreground: "text",
  cursor: "text",
  selectionBackground: "line-strong",
} satisfies ITheme;

/** A variable's own value is `light-dark(…)`, which only an element's colour resolves. */
function themeIn(element: HTMLElement): ITheme {
  const resolved = Object.entries(colours).map(([name, token]) => {
    element.style.color = `var(--${token})`;
    return [name, getComputedStyle(element).color] as const;
  });
  element.style.color = "";
  return Object.fromEntries(resolved);
}

/** It is disposed of when `signal` aborts. */
export function openEmulator(element: HTMLElement, signal: AbortSignal): Terminal {
  const { fontFamily, fontSize } = getComputedStyle(element);
  const terminal = new Terminal({
    fontFamily,
    fontSize: Math.round(Number.parseFloat(fontSize)),
    lineHeight: 1.2,
    theme: themeIn(element),
    minimumContrastRatio: MIN_CONTRAST,
    scrollback: SCROLLBACK_LINES,
    logLevel: "off",
  });
  const { parser } = terminal;
  const swallow = () => true;
  for (const query of queries) parser.registerCsiHandler(query, swallow);
  for (const command of ignoredCommands) parser.registerOscHandler(command, swallow);
  parser.registerDcsHandler({ intermediates: "$", final: "q" }, swallow);
  terminal.open(element);

  const recolour = () => void (terminal.options.theme = themeIn(element));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", recolour, { signal });
  const themes = new MutationObserver(recolour);
  themes.observe(document.documentElement, { attributes: true });
  signal.addEventListener("abort", () => {
    themes.disconnect();
    terminal.dispose();
  });
  return terminal;
}
