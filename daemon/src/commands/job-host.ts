import type { Listeners } from "../base/async.ts";
import type { Handlers } from "./channel.ts";
import type { DaemonCalls, HostCalls, Welcome } from "./host-protocol.ts";

/** What jobs see of `TaskHost`, which owns them. */
export interface JobHost {
  readonly inherited: Promise<Welcome | undefined>;
  readonly onLost: Listeners<[]>;
  serve(handlers: Partial<Handlers<DaemonCalls>>): void;
  call<Name extends keyof HostCalls>(
    method: Name,
    params: HostCalls[Name]["params"],
    body?: Uint8Array,
  ): Promise<HostCalls[Name]["result"]>;
  notify<Name extends keyof HostCalls>(method: Name, params: HostCalls[Name]["params"]): void;
  replaceIfOutdated(): void;
}
