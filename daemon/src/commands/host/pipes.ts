// Node gives a child sockets for its stdio, and on Linux a socket cannot be opened by name:
// `echo > /dev/stderr` and `cat /dev/stdin` would fail. Node cannot make a pipe either,
// so bash makes a batch of them, and they are taken over through /proc.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, openSync } from "node:fs";
import { text } from "node:stream/consumers";

const BASH = "/bin/bash";
/** Since bash 5.1 a here-string is a pipe, which saves a fork for each. */
const MAKE_PIPES = `
for _ in {1..48}; do
  exec {fd}<<<""; read -u $fd
  [ -p /proc/$$/fd/$fd ] || exec {fd}< <(:)
  echo $fd
done
exec >&-; read`;

export interface Pipe {
  readFd: number;
  writeFd: number;
}

const isNeeded = process.platform === "linux" && existsSync(BASH);
const spare: Pipe[] = [];
let making: Promise<void> | undefined;

async function makePipes(): Promise<void> {
  const maker = spawn(BASH, ["--norc", "-c", MAKE_PIPES], { stdio: ["pipe", "pipe", "ignore"] });
  await once(maker, "spawn");
  try {
    for (const fd of (await text(maker.stdout)).trim().split("\n")) {
      const path = `/proc/${maker.pid}/fd/${Number.parseInt(fd)}`;
      spare.push({ readFd: openSync(path, "r"), writeFd: openSync(path, "w") });
    }
  } finally {
    maker.stdin.destroy();
  }
}

/** Gives none where sockets do as well, or where no pipe can be had. */
export async function takePipes(count: number): Promise<Pipe[]> {
  try {
    if (!isNeeded) return [];
    while (spare.length < count) await (making ??= makePipes().finally(() => (making = undefined)));
    return spare.splice(0, count);
  } catch {
    return [];
  }
}
