// Import it late, or only its types: undici is slow to load.
import { type LookupAddress, lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import type { SecureContext } from "node:tls";
import { Dispatcher, EnvHttpProxyAgent } from "undici";
import { trustContext } from "./certificates.ts";

export interface NetworkSettings {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
  caFiles: string[];
  caFolders: string[];
}

const MAX_CONNECTIONS_PER_HOST = 256;
/** Longer than most tool calls, so that the next step needs no new handshake. */
const KEEP_ALIVE_MS = 30_000;

function pinnedLookup(host: string, addresses: LookupAddress[]): LookupFunction {
  return (name, options, answer) => {
    const [first] = addresses;
    if (name !== host) lookup(name, options, answer);
    else if (!first) process.nextTick(answer, new Error(`no address was found for ${host}`));
    else process.nextTick(answer, null, options.all ? addresses : first.address, first.family);
  };
}

/** The connections of one set of proxy and CA settings. Certificates are loaded only for TLS. */
export class SettingsDispatcher extends Dispatcher {
  private plain: Dispatcher | undefined;
  private secure: Dispatcher | undefined;
  private secureContext: SecureContext | undefined;

  constructor(private readonly settings: NetworkSettings) {
    super();
  }

  override dispatch(
    options: Dispatcher.DispatchOptions,
    handler: Dispatcher.DispatchHandler,
  ): boolean {
    const agent = this.usesTls(options)
      ? (this.secure ??= this.createAgent(true))
      : (this.plain ??= this.createAgent(false));
    return agent.dispatch(options, handler);
  }

  /** With `addresses`, it takes a connection of its own: one from the pool could lead elsewhere. */
  send(
    options: Dispatcher.RequestOptions,
    addresses?: LookupAddress[],
  ): Promise<Dispatcher.ResponseData> {
    if (!addresses) return this.request(options);
    const { hostname } = new URL(String(options.origin));
    const agent = this.createAgent(this.usesTls(options), pinnedLookup(hostname, addresses));
    return agent.request({ ...options, reset: true });
  }

  private usesTls({ origin }: Dispatcher.DispatchOptions): boolean {
    return [String(origin), this.settings.httpProxy].some((url) => url.startsWith("https:"));
  }

  private createAgent(usesTls: boolean, findHost?: LookupFunction): Dispatcher {
    const { caFiles, caFolders, ...proxies } = this.settings;
    const trust = usesTls
      ? { secureContext: (this.secureContext ??= trustContext(caFiles, caFolders)) }
      : {};
    return new EnvHttpProxyAgent({
      ...proxies,
      connections: MAX_CONNECTIONS_PER_HOST,
      keepAliveTimeout: KEEP_ALIVE_MS,
      // Most proxies allow CONNECT to port 443 only, so plain HTTP is forwarded instead.
      proxyTunnel: false,
      connect: { ...trust, lookup: findHost },
      proxyTls: trust,
    });
  }
}
