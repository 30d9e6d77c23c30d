import Type from "typebox";
import { type Install, messageOf } from "#protocol";
import { count, optional, text } from "#protocol/wire/schema";
import { ToolError } from "../../../base/tool-error.ts";
import { workerOf } from "../../../base/worker.ts";
import type { Intent } from "../../../policy/intent.ts";
import { type RunningCall, type Tool, defineTool, howToCall } from "../../../tools/tool.ts";
import { isBinary } from "../../../workspace/file.ts";
import { kindOfUrl, riskOf, webUrl } from "./addresses.ts";
import { type Download, TIME_LIMIT_MS, download, findDestination } from "./download.ts";
import { quotedPage } from "./quote.ts";
import type { ReaderJobs } from "./reader.ts";

const MAX_MEGABYTES = 5;
const MAX_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];
const notText = /^(image\/(?!svg)|audio\/|video\/|font\/|application\/(pdf|zip|gzip|wasm))/i;

const intentOf = (url: URL): Intent => ({
  action: "network",
  target: url.href.replace(/#.*/, ""),
  risk: riskOf(url.hostname, kindOfUrl(url)),
});

/** Follows redirects, and puts each to the policy. Returns the last answer, or why it was refused. */
async function follow(
  call: RunningCall,
  headers: Record<string, string>,
): Promise<(Download & { url: URL }) | string> {
  const { env, signal } = call.turn;
  const resolve = async (url: URL, admitted: Intent) => {
    const { addresses, risk } = await findDestination(url, signal);
    const refusal = risk && !admitted.risk && (await call.authorise({ ...admitted, risk }));
    return refusal || addresses;
  };
  let url = new URL(call.intent.target);
  let addresses = await resolve(url, call.intent);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (typeof addresses === "string") return addresses;
    const maxBytes = MAX_MEGABYTES * 1024 * 1024;
    const answer = await download(env, url, {
      method: "GET",
      headers,
      addresses,
      signal,
      maxBytes,
    });
    const { location } = answer.headers;
    if (!REDIRECTS.includes(answer.statusCode) || typeof location !== "string")
      return { ...answer, url };

    const next = webUrl(location, url);
    const intent = intentOf(next);
    // Within a site that was admitted, only rules have more to say.
    const staysOnSite = next.origin === url.origin;
    const refusal = await call.authorise(
      staysOnSite ? { action: "read", target: intent.target } : intent,
    );
    if (refusal) return `${url.href} redirects to ${next.href}. ${refusal}`;
    if (!staysOnSite) addresses = await resolve(next, intent);
    url = next;
  }
  throw new ToolError(`${call.intent.target} redirects more than ${MAX_REDIRECTS} times.`);
}

const inWorker = workerOf<ReaderJobs>("reader");

function readable(url: string, contentType: string, bytes: Buffer, signal: AbortSignal) {
  const limits = { signal, maxSeconds: TIME_LIMIT_MS / 1000, maxHeapMegabytes: 512 };
  return inWorker("textOf", [{ url, contentType, bytes }], limits).catch((error: unknown) => {
    throw new ToolError(`${url} cannot be turned into text: ${messageOf(error)}`);
  });
}

export const fetchTool = (install: Install): Tool =>
  defineTool({
    name: "web_fetch",
    description: "Fetch a URL and read it as text. HTML becomes Markdown; scripts are not run.",
    parameters: Type.Object({
      url: text(),
      offset: optional(count("Where to go on in a long text")),
    }),
    concurrent: true,
    intent: ({ url }) => intentOf(webUrl(url)),
    async run(call) {
      const { secrets, signal } = call.turn;
      const answer = await follow(call, {
        "user-agent": `Orca/${install.build.version}`,
        accept: "text/markdown, text/html;q=0.9, text/plain;q=0.8, */*;q=0.5",
      });
      if (typeof answer === "string") return { status: "denied", output: answer };

      const { url, statusCode, body, isCut } = answer;
      const contentType = String(answer.headers["content-type"] ?? "");
      if (notText.test(contentType) || (isBinary(body) && !/utf-16/i.test(contentType)))
        throw new ToolError(`${url.href} is not text (${contentType || "no content type"}).`);
      const whole = await readable(url.href, contentType, body, signal);
      const { output, truncated } = quotedPage(secrets.mask(whole), call.args.offset);
      const cut = isCut ? ` Only its first ${MAX_MEGABYTES} MB were read.` : "";
      const isBlank = /html/i.test(contentType) && /^(Title: .*)?$/.test(whole.trim());
      const advice = isBlank
        ? ` It has no text until its scripts run: try ${howToCall("browser", 'action: "open", url')}.`
        : "";
      return {
        status: statusCode < 400 ? "completed" : "failed",
        output: `HTTP ${statusCode} from ${url.href}.${cut}${advice}\n${output}`,
        truncated: truncated || isCut,
      };
    },
  });
