import { once } from "node:events";
import { createServer } from "node:http";
import { afterTest } from "./cleanup.ts";

export const redirectTo = (location) => (_, response) =>
  response.writeHead(302, { location }).end();

/** A web site on loopback. A page is HTML, or a function that answers. `seen` has each request. */
export async function startSite(pages, host = "127.0.0.1") {
  const seen = [];
  const server = createServer((request, response) => {
    const path = request.url.replace(/\?.*/, "");
    if (path !== "/favicon.ico") seen.push(request);
    const page = pages[path];
    if (typeof page === "function") return page(request, response);
    response
      .writeHead(page ? 200 : 404, { "content-type": "text/html" })
      .end(page ?? "No such page");
  });
  await once(server.listen(0, host), "listening");
  afterTest(() => server.close().closeAllConnections());
  const { port } = server.address();
  return {
    server,
    port,
    url: `http://${host}:${port}`,
    seen,
    paths: () => seen.map(({ url }) => url),
  };
}
