// Started in new network and mount namespaces, which have no way out: plays the hosts beyond loopback.
import { execFileSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decode, encode } from "dns-packet";

const [LISTED, OTHER, NAME_SERVER] = ["203.0.113.10", "198.51.100.20", "203.0.113.53"];
const heard = [];

const folder = mkdtempSync(join(tmpdir(), "orca-resolver-"));
writeFileSync(join(folder, "conf"), `nameserver ${NAME_SERVER}\nsearch corp.test\n`);
execFileSync("sh", [
  "-ec",
  `
  ip link set lo up
  for address in ${LISTED} ${OTHER} ${NAME_SERVER} 2001:db8::1; do ip address add $address dev lo; done
  mount --bind ${folder}/conf /etc/resolv.conf`,
]);
rmSync(folder, { recursive: true });

const web = createServer((request, response) => {
  heard.push(`${request.headers.host}${request.url}`);
  if (request.url === "/large") response.end(Buffer.alloc(20e6, "0123456789"));
  else if (request.method === "POST") request.pipe(response);
  else response.end("served");
});
web.on("clientError", (_error, socket) => {
  heard.push("bytes");
  socket.destroy();
});

/** The user's own proxy. */
function noteProxied({ method, url, headers }) {
  heard.push(
    `proxy ${method} ${url} ${atob(headers["proxy-authorization"].replace("Basic ", ""))}`,
  );
}
const proxy = createServer((request, response) => {
  noteProxied(request);
  response.end("proxied");
}).on("connect", (request, socket) => {
  noteProxied(request);
  socket.write("HTTP/1.1 200 OK\r\n\r\n");
  web.emit("connection", socket);
});

const names = createSocket("udp4", (message, { port, address }) => {
  const { id, questions } = decode(message);
  const [{ name, type }] = questions;
  if (!name.includes("listed.test")) heard.push(`lookup ${name}`);
  const data = name.startsWith("inward.") ? "127.0.0.1" : LISTED;
  const answers = type === "A" ? [{ name, type, data }] : [];
  names.send(encode({ id, type: "response", flags: 0x180, questions, answers }), port, address);
});
const datagrams = createSocket("udp4", (message) => heard.push(`datagram ${message.toString()}`));

await Promise.all(
  [
    web.listen(8080, "::"),
    proxy.listen(3128, "127.0.0.1"),
    names.bind(53, NAME_SERVER),
    datagrams.bind(9999),
  ].map((server) => once(server, "listening")),
);
process.on("message", () => setImmediate(() => process.send(heard.splice(0))));
process.send("ready");
