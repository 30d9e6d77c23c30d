import type { Dispatcher } from "undici";
import request from "undici/lib/api/api-request.js";
import BaseDispatcher from "undici/lib/dispatcher/dispatcher.js";
import EnvHttpProxyAgent from "undici/lib/dispatcher/env-http-proxy-agent.js";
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

/** The connections of one set of proxy and CA settings. Certificates are loaded only for TLS. */
export class SettingsDispatcher extends BaseDispatcher {
  private plain: Dispatcher | undefined;
  private secure: Dispatcher | undefined;

  constructor(private readonly settings: NetworkSettings) {
    super();
  }

  override dispatch(
    options: Dispatcher.DispatchOptions,
    handler: Dispatcher.DispatchHandler,
  ): boolean {
    const usesTls = [String(options.origin), this.settings.httpProxy].some((url) =>
      url.startsWith("https:"),
    );
    const agent = usesTls
      ? (this.secure ??= this.createAgent(true))
      : (this.plain ??= this.createAgent(false));
    return agent.dispatch(options, handler);
  }

  send(options: Dispatcher.RequestOptions): Promise<Dispatcher.ResponseData> {
    return request.call(this, options);
  }

  private createAgent(usesTls: boolean): Dispatcher {
    const { caFiles, caFolders, ...proxies } = this.settings;
    const trust = usesTls ? { secureContext: trustContext(caFiles, caFolders) } : {};
    return new EnvHttpProxyAgent({
      ...proxies,
      connections: MAX_CONNECTIONS_PER_HOST,
      keepAliveTimeout: KEEP_ALIVE_MS,
      // Most proxies allow CONNECT to port 443 only, so plain HTTP is forwarded instead.
      proxyTunnel: false,
      connect: trust,
      proxyTls: trust,
    });
  }
}
