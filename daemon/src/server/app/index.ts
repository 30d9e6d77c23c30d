// Serves the app on loopback: its files, and the protocol for the browsers that are signed in.
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { type Environment, ErrorCode, type Install, OrcaError, codeOf, messageOf } from "#protocol";
import { appMessages } from "#protocol/messages/daemon/app";
import { oneAtATime } from "../../base/async.ts";
import { coversName, hostText, parseHost } from "../../base/hosts.ts";
import type { TaskHost } from "../../commands/task-host.ts";
import { userConfigPathOf } from "../../config/load.ts";
import type { Feature } from "../../session/feature.ts";
import { folderFor } from "../../session/folder.ts";
import type { Runtime } from "../../session/runtime.ts";
import type { Server, ServerHandlers } from "../server.ts";
import { Tickets } from "../tickets.ts";
import { type WebListener, listenOnWeb } from "../web-listener.ts";
import { Browsers } from "./browsers.ts";
import { PageFiles, refuse } from "./files.ts";
import { isWelcome, tunnelsOf } from "./guard.ts";
import { Pages } from "./pages.ts";
import { type AppPort, unusualPort } from "./port.ts";
import { waysToShow } from "./showing.ts";

const HOST = "127.0.0.1";
const PORT_TRIES = 20;
/** What a WebSocket closes with when its page is closed, reloaded or done with it. */
const GOODBYES = [1000, 1001];

interface AppOptions {
  runtime: Runtime;
  server: Server;
  host: TaskHost;
  port: AppPort;
  install: Install;
  /** For a page whose own is gone, as after a reboot. */
  loginEnvironment(this: void): Promise<Environment>;
}

export class App implements Feature {
  private readonly tickets = new Tickets<Environment>();
  private readonly browsers: Browsers;
  private readonly pages: Pages;
  private readonly files: PageFiles;
  private listener: WebListener | undefined;

  constructor(private readonly options: AppOptions) {
    this.browsers = new Browsers(options.runtime.store);
    this.pages = new Pages(options.host, options.runtime.log);
    this.files = new PageFiles(join(options.install.buildFolder, "web"));
  }

  readonly handlers: ServerHandlers = {
    "app/open": async ({ port, host, show, ...place }, peer) => {
      if (peer.isRemote) throw new OrcaError(appMessages.localOnly());
      const setup = await folderFor(this.options.runtime.home, place, peer);
      const tunnel = host === undefined ? undefined : this.originOfTunnel(host);
      const takenPort = await this.inTurn(() => this.serveAt(port));
      const link = (origin = `http://${HOST}:${this.options.port.number}`) => {
        const { ticket } = this.tickets.issue(setup.env);
        return `${origin}/#/new?cwd=${encodeURIComponent(setup.cwd)}&ticket=${ticket}`;
      };
      return { url: link(tunnel), takenPort, ...(show && (await waysToShow(link(), show, setup))) };
    },
    "app/revoke": () =>
      this.inTurn(async () => {
        const browsers = this.browsers.ids().length;
        await this.signAllOut();
        for (const peer of this.options.server.peers) if (peer.admit) peer.close();
        return { browsers };
      }),
  };

  /** Call once clients can be served. It listens again if some browser may come back. */
  async resume(): Promise<void> {
    const { port, runtime } = this.options;
    const saved = port.number;
    if (saved === undefined) return;
    await this.inTurn(async () => {
      await this.pages.restore();
      if (this.browsers.ids().length === 0) return this.pages.clear();
      this.listener = await this.listen(saved).catch(async (error: unknown) => {
        // The pages that tried to reconnect have shown their secrets to whatever has the port.
        if (codeOf(error) === "EADDRINUSE") await this.signAllOut();
        throw error;
      });
    }).catch((error: unknown) => runtime.log.warn({ err: error }, "cannot serve the app"));
  }

  /** A phone in a pocket has no connection, and no other way to wake a daemon. */
  keepsDaemonAlive(): boolean {
    const hasTunnel = () => tunnelsOf(this.options.runtime.home).length > 0;
    return this.pages.count > 0 || (this.browsers.ids().length > 0 && hasTunnel());
  }

  private inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    return oneAtATime("the app's listener", work);
  }

  private originOfTunnel(given: string): string {
    const { home } = this.options.runtime;
    const host = parseHost(given);
    if (!host || !tunnelsOf(home).some((listed) => coversName(listed, host.name)))
      throw new OrcaError(appMessages.unlistedHost({ host: given, path: userConfigPathOf(home) }));
    return new URL(given.includes("://") ? given : `https://${hostText(host)}`).origin;
  }

  /** Resolves to the app's old port if it had to leave that to another program. */
  private async serveAt(asked: number | undefined): Promise<number | undefined> {
    const { port } = this.options;
    const saved = port.number;
    if (this.listener && (asked === undefined || asked === saved)) return undefined;
    const listener = await this.listenAtFirstFree(
      asked
        ? [asked]
        : [
            ...(asked === 0 || !saved ? [] : [saved]),
            ...Array.from({ length: PORT_TRIES }, unusualPort),
          ],
    );
    const hasMoved = listener.address.port !== saved;
    try {
      if (hasMoved) {
        // Whatever listens at the old origin next can read the secrets that browsers keep for it.
        await this.signAllOut();
        await port.moveTo(listener.address.port);
      }
    } catch (error) {
      listener.close();
      throw error;
    }
    this.listener?.close();
    this.listener = listener;
    return hasMoved && asked === undefined ? saved : undefined;
  }

  private async listenAtFirstFree([port = 0, ...others]: number[]): Promise<WebListener> {
    try {
      return await this.listen(port);
    } catch (error) {
      if (others.length > 0) return this.listenAtFirstFree(others);
      throw new OrcaError(
        codeOf(error) === "EADDRINUSE"
          ? appMessages.portInUse({ port })
          : appMessages.cannotListen({ port, cause: messageOf(error) }),
      );
    }
  }

  private listen(port: number): Promise<WebListener> {
    const welcomes = (request: IncomingMessage) => isWelcome(request, this.options.runtime.home);
    return listenOnWeb({
      host: HOST,
      port,
      isWelcome: welcomes,
      onRequest: (request, response) =>
        welcomes(request)
          ? void this.files.serve(request, response)
          : refuse(response, 403, appMessages.refusedHost()),
      accept: (stream, closeCode) => this.accept(stream, closeCode),
    });
  }

  private accept(stream: Duplex, closeCode: Promise<number>) {
    const { server, loginEnvironment } = this.options;
    let env: Environment | undefined;
    return server.accept(stream, {
      isRemote: true,
      environment: async () => (env ??= await loginEnvironment()),
      admit: ({ ticket, token, client }) => {
        const given = this.tickets.redeem(ticket);
        const known = this.browsers.recognise(token);
        if (!known && !given)
          throw new OrcaError(appMessages.needsLink(), ErrorCode.unauthenticated);
        const browser = known ? { id: known, secret: undefined } : this.browsers.add();
        const left = closeCode.then((code) => GOODBYES.includes(code));
        env = this.pages.join(browser.id, client.id ?? "", given, left);
        return browser.secret;
      },
    });
  }

  private signAllOut(): Promise<void> {
    this.tickets.clear();
    this.browsers.clear();
    this.pages.clear();
    return this.options.runtime.store.committedOrFailed();
  }
}
