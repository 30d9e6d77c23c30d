import { once } from "node:events";
import { createServer } from "node:http";
import { networkInterfaces } from "node:os";
import { afterTest } from "./cleanup.ts";
import { skipBecause } from "./processes.ts";

/** An address of this machine's that is not loopback. To the sandbox it is another host. */
export const ownAddress = () =>
  Object.values(networkInterfaces())
    .flat()
    .find(({ family, internal }) => family === "IPv4" && !internal)?.address;

/** Call with a test's `this`. `heard` has the path of each request. */
export async function serveAtOwnAddress(
  context,
  answer = (_request, response) => response.end("served"),
) {
  if (!ownAddress()) skipBecause(context, "this machine has no address but loopback");
  const heard = [];
  const server = createServer(answer).on("request", ({ url }) => heard.push(url));
  await once(server.listen(0, ownAddress()), "listening");
  afterTest(() => server.close().closeAllConnections());
  return { host: `${ownAddress()}:${server.address().port}`, heard };
}
