import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type Socket, createServer } from "node:net";

/** The home's token, made at its first start. Only the holder of the daemon's lock may call this. */
export function tokenAt(path: string): string {
  const saved = existsSync(path) ? readFileSync(path, "utf8").trim() : "";
  const token = saved || randomBytes(32).toString("base64url");
  if (!saved) writeFileSync(path, `${token}\n`, { mode: 0o600 });
  chmodSync(path, 0o600);
  return token;
}

/** Listens on a Unix socket or named pipe, in place of any that a dead daemon left. */
export async function listenLocally(
  path: string,
  accept: (socket: Socket) => void,
): Promise<() => void> {
  const isFile = process.platform !== "win32";
  if (isFile) rmSync(path, { force: true });
  const listener = createServer(accept).listen(path);
  await once(listener, "listening");
  if (isFile) chmodSync(path, 0o600);
  return () => void listener.close();
}
