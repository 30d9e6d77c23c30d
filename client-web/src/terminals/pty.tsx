import { FitAddon } from "@xterm/addon-fit";
import type { Terminal } from "@xterm/xterm";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { mirrorPty } from "#protocol/client/pty";
import { ErrorCode, codeOf, messageOf } from "#protocol/core";
import { texts } from "#protocol/messages/app/terminals";
import { type App, useApp } from "../app/index.ts";
import { Button, Failed, IconButton, attempt, useStore } from "../ui/index.ts";
import { openEmulator } from "./emulator.ts";

const MAX_CELLS = 1000;

/** Keys are never sent twice, so those that a dropped connection leaves in doubt are reported. */
function type(app: App, id: string, keys: string): void {
  app.client
    .request("pty/type", { id, keys })
    .catch((error: unknown) =>
      app.notify(
        codeOf(error) === ErrorCode.disconnected ? texts.keysLost() : messageOf(error),
        "warning",
      ),
    );
}

/** Shows a PTY in `terminal`, at the size of `element`, until it ends. */
async function show(
  app: App,
  id: string,
  terminal: Terminal,
  element: Element,
  signal: AbortSignal,
) {
  const fitter = new FitAddon();
  terminal.loadAddon(fitter);
  const sizes = new ResizeObserver(() => {
    const size = element.clientHeight > 0 && fitter.proposeDimensions();
    if (!size) return;
    const cells = (count: number) => Math.min(MAX_CELLS, Math.max(2, count));
    const [columns, rows] = [cells(size.cols), cells(size.rows)];
    if (columns === terminal.cols && rows === terminal.rows) return;
    terminal.resize(columns, rows);
    void attempt(() => app.client.persist("pty/resize", { id, columns, rows }));
  });
  signal.addEventListener("abort", () => sizes.disconnect());
  const write = (data: string | Uint8Array) =>
    new Promise<void>((done) => terminal.write(data, done));
  await mirrorPty(app.client, id, signal, {
    async draw({ redraw, columns, rows }) {
      if (columns > 0) terminal.resize(columns, rows);
      await write(redraw);
      if (signal.aborted) return;
      // Only now, so that nothing that the replay set off is typed.
      terminal.onData((keys) => type(app, id, keys));
      sizes.observe(element);
      if (!document.querySelector("dialog:modal")) terminal.focus();
    },
    write: (bytes) => write(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))),
  });
  if (!signal.aborted) terminal.options.disableStdin = true;
}

export function Pty({ id }: { id: string }) {
  const app = useApp();
  const reader = app.saved("terminalReader", false);
  const isForReader = useStore(reader);
  const [screen, foot] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const [round, setRound] = useState(0);
  const [end, setEnd] = useState<{ error?: unknown }>();

  useLayoutEffect(() => {
    const element = screen.current;
    if (!element) return undefined;
    const shown = new AbortController();
    const terminal = openEmulator(element, shown.signal);
    terminal.options.screenReaderMode = isForReader;
    terminal.textarea?.setAttribute("aria-label", texts.input());
    terminal.attachCustomKeyEventHandler((event) => {
      const key = event.key.toLowerCase();
      const leaves = key === "f6" || (event.ctrlKey && !event.altKey && key === "]");
      const copies = event.ctrlKey && key === "c" && terminal.hasSelection();
      if (event.type !== "keydown" || !(leaves || copies)) return true;
      event.preventDefault();
      if (leaves) foot.current?.querySelector("button")?.focus();
      else {
        const selection = terminal.getSelection();
        terminal.clearSelection();
        void attempt(() => app.host.copy(selection));
      }
      return false;
    });
    setEnd(undefined);
    const settle = (outcome: typeof end) => shown.signal.aborted || setEnd(outcome);
    show(app, id, terminal, element, shown.signal).then(
      () => settle({}),
      (error: unknown) => settle({ error }),
    );
    return () => shown.abort();
  }, [id, round, isForReader]);

  const hasFailed = end?.error !== undefined;
  return (
    <>
      {hasFailed && <Failed error={end.error} onRetry={() => setRound(round + 1)} />}
      <div class="terminal-frame" hidden={hasFailed}>
        <div ref={screen} class="mono" />
      </div>
      <div ref={foot} class="terminal-foot row faint small">
        <span class="grow truncate" role="status">
          {end ? !hasFailed && texts.ended() : texts.leaveHint()}
        </span>
        <IconButton
          small
          icon="keyboard"
          label={texts.screenReader()}
          aria-pressed={isForReader}
          onClick={() => reader.set(!isForReader)}
        />
        {!end && (
          <Button small variant="ghost" onClick={() => type(app, id, "\x03")}>
            {texts.interrupt()}
          </Button>
        )}
      </div>
    </>
  );
}
