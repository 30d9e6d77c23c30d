// Puts each request of the browser to the policy: redirects, frames, popups and workers too.
import type { LookupAddress } from "node:dns";
import { STATUS_CODES } from "node:http";
import type { CDPSession } from "playwright-core";
import { messageOf } from "#protocol";
import { approvalMessages } from "#protocol/messages/daemon/approvals";
import type { Intent } from "../../../../policy/intent.ts";
import { mayHoldSecrets } from "../../../../policy/secret-files.ts";
import type { RunningCall } from "../../../../tools/tool.ts";
import { webUrl } from "../addresses.ts";
import { download, findDestination } from "../download.ts";
import { isOnThisMachine, visitIntent } from "./intents.ts";

const MAX_RESOURCE_BYTES = 20 * 1024 * 1024;
const connectionHeaders =
  /^(connection|keep-alive|transfer-encoding|content-(length|encoding)|accept-encoding|alt-svc)$/i;

interface PausedRequest {
  requestId: string;
  frameId: string;
  resourceType: string;
  request: {
    url: string;
    method: string;
    headers: Record<string, string>;
    postDataEntries?: { bytes?: string }[];
  };
}

/** A place that the policy admitted. One on this machine needs no addresses. */
interface Admitted {
  url: URL;
  addresses: LookupAddress[];
}

/** All that one admission covers: an origin, or a single file. */
const siteOf = (url: URL) => (url.protocol === "file:" ? url.pathname : url.origin);

export class Gate {
  /** Where the page tried to go, and was stopped. The call that caused it may ask the user. */
  stoppedOnWayTo: URL | undefined;
  private shown: Admitted | undefined;

  /** @param call The latest. Between calls, the page's requests are judged in its name. */
  constructor(
    private readonly devtools: CDPSession,
    public call: RunningCall,
    private readonly closed: AbortSignal,
    private readonly report: (line: string) => void,
  ) {}

  get shownUrl(): URL | undefined {
    return this.shown?.url;
  }

  async start(): Promise<void> {
    this.devtools.on("Fetch.requestPaused", (paused) => {
      // An answer fails when the page has dropped its request meanwhile.
      this.answer(paused).catch(() => {});
    });
    await this.devtools.send("Fetch.enable");
  }

  /** Lets the page go to `url`, asking if need be. Returns any refusal. */
  async enter(url: URL, { isAuthorised }: { isAuthorised: boolean }): Promise<string | undefined> {
    const intent = isAuthorised ? this.call.intent : this.intentOf(url);
    const admitted = await this.admit(url, intent, isAuthorised);
    if (typeof admitted === "string") return admitted;
    this.shown = admitted;
    return undefined;
  }

  private intentOf(url: URL): Intent {
    const intent = visitIntent(url, this.call.turn);
    const comesIn = this.shown && !isOnThisMachine(this.shown.url) && isOnThisMachine(url);
    return comesIn
      ? { ...intent, local: false, risk: approvalMessages.leadsToThisMachine() }
      : intent;
  }

  private async admit(url: URL, intent: Intent, isAuthorised = false): Promise<Admitted | string> {
    if (intent.paths?.some(mayHoldSecrets))
      return "It may hold secrets, which only read_file can mask.";
    const refusal = isAuthorised ? undefined : await this.call.authorise(intent);
    if (refusal || isOnThisMachine(url)) return refusal ?? { url, addresses: [] };
    const { addresses, risk } = await findDestination(url, this.closed);
    const lateRefusal = risk && !intent.risk && (await this.call.authorise({ ...intent, risk }));
    return lateRefusal || { url, addresses };
  }

  private async admitUnasked(url: URL): Promise<Admitted | string> {
    const { shown } = this;
    const intent = { ...this.intentOf(url), incidental: true };
    if (!shown || siteOf(url) !== siteOf(shown.url)) return this.admit(url, intent);
    // Within the site that was admitted, only rules have more to say.
    const isAdmitted = intent.paths || intent.target === shown.url.href.replace(/#.*/, "");
    const refusal = isAdmitted
      ? undefined
      : await this.call.authorise({ action: "read", target: intent.target, incidental: true });
    return refusal ?? { url, addresses: shown.addresses };
  }

  /** A page's top frame has the id of the page. */
  private async isNavigation({ resourceType, frameId }: PausedRequest): Promise<boolean> {
    if (resourceType !== "Document") return false;
    const { targetInfos } = await this.devtools.send("Target.getTargets");
    return targetInfos.some(({ targetId, type }) => type === "page" && targetId === frameId);
  }

  private async answer(paused: PausedRequest): Promise<void> {
    const { requestId, request } = paused;
    try {
      const url = request.url.startsWith("file:") ? new URL(request.url) : webUrl(request.url);
      const isNavigation = await this.isNavigation(paused);
      const admitted = await this.admitUnasked(url);
      if (typeof admitted !== "string") {
        if (isNavigation) this.shown = admitted;
        if (!isOnThisMachine(url)) return await this.relay(paused, admitted);
        return void this.devtools.send("Fetch.continueRequest", { requestId }).catch(() => {});
      }
      if (isNavigation && request.method === "GET") this.stoppedOnWayTo = url;
      else this.report(`Blocked ${request.url}: ${admitted}`);
    } catch (error) {
      this.report(`Failed ${request.url}: ${messageOf(error)}`);
    }
    // Any other reason would replace the page with an error page.
    await this.devtools.send("Fetch.failRequest", { requestId, errorReason: "Aborted" });
  }

  /** Makes the request in Chrome's place, so that the checked addresses and the session's proxy hold. */
  private async relay({ requestId, request }: PausedRequest, { url, addresses }: Admitted) {
    const parts = request.postDataEntries?.map(({ bytes = "" }) => Buffer.from(bytes, "base64"));
    const endToEnd = <Value>(headers: Record<string, Value>) =>
      Object.entries(headers).filter(([name]) => !connectionHeaders.test(name));
    const { statusCode, headers, body, isCut } = await download(this.call.turn.env, url, {
      method: request.method,
      headers: Object.fromEntries(endToEnd(request.headers)),
      body: parts && Buffer.concat(parts),
      addresses,
      signal: this.closed,
      maxBytes: MAX_RESOURCE_BYTES,
    });
    if (isCut) throw new Error(`it is over the limit of ${MAX_RESOURCE_BYTES / 2 ** 20} MB`);
    const answer = {
      requestId,
      responseCode: statusCode,
      responsePhrase: STATUS_CODES[statusCode] ?? "Unknown",
      responseHeaders: endToEnd(headers).flatMap(([name, values = []]) =>
        [values].flat().map((value) => ({ name, value })),
      ),
      body: body.toString("base64"),
    };
    await this.devtools.send("Fetch.fulfillRequest", answer);
  }
}
