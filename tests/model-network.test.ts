import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { createServer } from "node:tls";
import { expect } from "chai";
import { afterTest } from "./support/cleanup.ts";
import { needsProgram } from "./support/processes.ts";
import { startSite } from "./support/site.ts";
import { createWorld, shareDaemon } from "./support/world.ts";

shareDaemon(import.meta.url);

function relay(socket, port) {
  afterTest(() => socket.destroy());
  pipeline(socket, connect(port, "127.0.0.1"), socket, () => {});
}

/** Puts the world's fake model behind TLS, with a certificate that only `ca/own.pem` vouches for. */
async function secured(w) {
  w.write("ca/key", "");
  const subject = ["-subj", "/CN=model", "-addext", "subjectAltName=DNS:localhost"];
  const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes"];
  const files = ["-keyout", "ca/key", "-out", "ca/own.pem"];
  execFileSync("openssl", ["req", "-x509", ...key, ...subject, ...files], {
    cwd: w.cwd,
    stdio: "ignore",
  });
  const server = createServer({ key: w.read("ca/key"), cert: w.read("ca/own.pem") }, (socket) =>
    relay(socket, Number(new URL(w.model.url).port)),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterTest(() => server.close());
  const { port } = server.address();
  w.env.ORCA_BASE_URL = `https://localhost:${port}`;
  return port;
}

describe("the way to a provider", () => {
  it("trusts a private CA for the session that names it, and for no other", async function () {
    needsProgram(this, "openssl");
    const w = await createWorld();
    await secured(w);
    const pem = w.path("ca/own.pem");
    for (const env of [
      { SSL_CERT_FILE: pem },
      { NODE_EXTRA_CA_CERTS: pem },
      { SSL_CERT_DIR: w.path("ca") },
    ])
      await w.ok(["exec", "hi"], { env });
    const { code, err } = await w.run(["exec", "hi"]);
    expect([code, w.steps().length]).to.deep.equal([1, 3]);
    expect(err).to.include("SSL_CERT_FILE");
  });

  it("tunnels through the session's HTTPS_PROXY, unless NO_PROXY exempts the host", async function () {
    needsProgram(this, "openssl");
    const w = await createWorld({ config: "auto_memory = false" });
    const port = await secured(w);
    const proxy = await startSite({});
    const tunnels = [];
    proxy.server.on("connect", ({ url }, socket) => {
      tunnels.push(url);
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      relay(socket, port);
    });
    const env = { SSL_CERT_FILE: w.path("ca/own.pem"), HTTPS_PROXY: proxy.url };
    await w.ok(["exec", "hi"], { env: { ...env, NO_PROXY: "localhost" } });
    expect(tunnels).to.deep.equal([]);
    await w.ok(["exec", "hi"], { env });
    expect(tunnels).to.deep.equal([`localhost:${port}`]);
  });

  it("sends plain HTTP by way of HTTP_PROXY, and names a proxy that is no URL", async () => {
    const w = await createWorld();
    const provider = await startSite({});
    await w.ok(["exec", "--base-url", provider.url, "hi"], { env: { HTTP_PROXY: w.model.url } });
    expect([w.steps()[0].url, provider.seen]).to.deep.equal([
      `${provider.url}/chat/completions`,
      [],
    ]);
    const { code, err } = await w.run(["exec", "hi"], {
      env: { HTTP_PROXY: "ftp://me:hunter2@localhost" },
    });
    expect(code).to.equal(1);
    expect(err).to.include("HTTP_PROXY is not a proxy's URL").and.not.to.include("hunter2");
  });
});
