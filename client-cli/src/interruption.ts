import { constants } from "node:os";
import { texts } from "#protocol/messages/cli/output";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** How long a command may take to wind up after the first signal. */
const GRACE_MS = 15_000;

/** Signals end Orca at once, unless a command has asked to wind up first. */
export class Interruption {
  /** What asked the command to end. */
  cause: NodeJS.Signals | undefined;
  private isDeferred = false;
  private readonly first = new AbortController();
  private readonly last = new AbortController();

  get exitCode(): number {
    return 128 + constants.signals[this.cause ?? "SIGINT"];
  }

  /** `asked` aborts at the first signal; `insisted` at the second, or when the grace has passed. */
  defer(): { asked: AbortSignal; insisted: AbortSignal } {
    if (!this.isDeferred) for (const name of SIGNALS) process.on(name, () => this.receive(name));
    this.isDeferred = true;
    return { asked: this.first.signal, insisted: this.last.signal };
  }

  /** Nobody reads stdout any more, as after `| head`. */
  readerLeft(): void {
    if (!this.isDeferred) process.exit(0);
    if (!this.cause) this.receive("SIGPIPE");
  }

  private receive(name: NodeJS.Signals): void {
    if (this.cause) return this.last.abort(this.first.signal.reason);
    this.cause = name;
    this.first.abort(new Error(texts.cancelled({ signal: name })));
    setTimeout(() => this.receive(name), GRACE_MS);
  }
}

/** Settles as `work` does, or rejects as soon as `signal` aborts. */
export function unless<Value>(signal: AbortSignal, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
