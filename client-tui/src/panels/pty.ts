// A command's PTY, as text: its escape sequences never reach the user's own terminal.
import type { Client } from "#protocol";
import { followScreen } from "#protocol/actions/screen";
import { texts } from "#protocol/messages/tui/panels";
import type { Key } from "../terminal/keys.ts";
import { span, wrap } from "../text/styled.ts";
import { type Hint, type PanelHost, openFor, sheet } from "./panel.ts";

const sequences: Record<string, string> = {
  enter: "\r",
  tab: "\t",
  "shift+tab": "\x1b[Z",
  backspace: "\x7f",
  delete: "\x1b[3~",
  escape: "\x1b",
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  home: "\x1b[H",
  end: "\x1b[F",
  pageup: "\x1b[5~",
  pagedown: "\x1b[6~",
};

function bytesOf({ name, text }: Key): string | undefined {
  if (text !== undefined) return text.replaceAll("\n", "\r");
  const letter = /^ctrl\+([a-z\\])$/.exec(name)?.[1];
  return letter ? String.fromCharCode(letter.charCodeAt(0) & 0x1f) : sequences[name];
}

/** Gives a running command the keyboard, until Ctrl+]. */
export async function enterPty(
  host: PanelHost,
  client: Client,
  { id, description }: { id: string; description: string },
  leaveHint = texts.leavePty(),
): Promise<void> {
  const closed = new AbortController();
  let [screen, hasEnded] = ["", false];
  host.attempt(() =>
    followScreen(client, id, closed.signal, (text) => {
      screen = text;
      host.redraw();
    }).finally(() => (hasEnded = true)),
  );
  // It stays open after the end, so that the rest of a password is not typed into the composer.
  const hints = (): Hint[] => (hasEnded ? [["esc", texts.ptyEnded()]] : [["ctrl+]", leaveHint]]);
  await openFor(host, (finish) => ({
    fullScreen: true,
    takesEveryKey: true,
    render: (size) =>
      sheet(
        size,
        { title: description.split("\n")[0] ?? "", hints: hints(), fillsHeight: true },
        (room) => wrap([span(screen)], room.width, "anywhere").slice(-room.height),
      ),
    onKey(key) {
      const keys = bytesOf(key);
      if (key.name === "ctrl+]" || (hasEnded && ["escape", "ctrl+c"].includes(key.name))) finish();
      else if (keys && !hasEnded) host.attempt(() => client.request("pty/type", { id, keys }));
    },
    onClose: () => closed.abort(),
  }));
}
