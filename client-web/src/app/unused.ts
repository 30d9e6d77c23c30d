import type { App } from "./feature.ts";
import { readSaved, save } from "./saved.ts";

const KEY = "unused";
const MAX_REMEMBERED = 50;

type Made = [sessionId: string, cwd: string];

/** The sessions that this browser made and has not used. Read afresh, since other tabs write it too. */
export const madeBy = ({ host }: App) => readSaved<Made[]>(host.storage, KEY) ?? [];
export const remember = ({ host }: App, made: Made[]) =>
  save(host.storage, KEY, made.slice(-MAX_REMEMBERED));
