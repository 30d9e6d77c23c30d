// What a client needs to show a PTY live and type into it. Each answer is asked for,
// so a slow client holds up nothing, and one that reconnects goes on from its cursor.
import type { Job } from "../../../commands/job.ts";
import type { MethodHandlers, Peer } from "../../../session/feature.ts";

const MAX_CHUNK_BYTES = 256 * 1024;
/** Bounds the waits that a client has lost interest in. It simply asks again. */
const MAX_WAIT_MS = 30_000;

/** `isPrivate`: a model reads its output, so the echo of a person's keys must be hidden. */
export type FindPty = (id: string) => { job: Job; isPrivate: boolean };

const outputPast = (job: Job, cursor: number, { closed }: Peer) =>
  job.until(() => job.hasExited || job.state.bytes > cursor, { signal: closed, ms: MAX_WAIT_MS });

export const ptyMethods = (find: FindPty): MethodHandlers => ({
  async "pty/screen"({ id, after = -1 }, peer) {
    const { job } = find(id);
    await outputPast(job, after, peer);
    const ended = job.hasExited;
    return { ...(await job.screen()), ended };
  },

  async "pty/output"({ id, cursor: from }, peer) {
    const { job } = find(id);
    await outputPast(job, from, peer);
    const { start, bytes } = job.output.read(from, MAX_CHUNK_BYTES);
    const cursor = Math.max(from, start + bytes.length);
    const ended = job.hasExited && cursor >= job.state.bytes;
    return { data: bytes.toString("base64"), cursor, ended };
  },

  async "pty/type"({ id, keys }) {
    const { job, isPrivate } = find(id);
    await job.type(keys, { isPrivate });
    return {};
  },

  async "pty/resize"({ id, ...size }) {
    await find(id).job.resize(size);
    return {};
  },
});
