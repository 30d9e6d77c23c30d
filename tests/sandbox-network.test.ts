// What both Linux backends let a command reach. The "hosts" are in a network namespace with no way out.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { expect } from "chai";
import { needsProgram, skipBecause } from "./support/processes.ts";
import { inEachSandbox, startHelper } from "./support/sandbox-rig.ts";
import { packageRoot } from "./support/world.ts";

const [LISTED, OTHER] = ["203.0.113.10", "198.51.100.20"];
const [PIDFD_GETFD, PROCESS_VM_READV] = [438, process.arch === "x64" ? 310 : 270];
const listing = (...hosts) => ({ sandbox: { hosts } });
/** Node's fetch knows nothing of proxies. */
const fetching = (url) =>
  `node -e 'fetch("${url}").then((r) => r.text(), (e) => e.cause.code).then(console.log)'`;
const dialling = (address) =>
  `node -e 'net.connect(${JSON.stringify(address)}).on("error", (e) => console.log(e.code)).pipe(process.stdout)'`;
const serving = (address) =>
  `net.createServer((s) => s.end("reached\\n")).listen(${JSON.stringify(address)}, () => console.log("up"))`;
const python = (source) => `python3 - <<'END'\n${source}\nEND`;

describe("the sandbox's network", () => {
  let far;
  before(async function () {
    if (process.getuid?.() !== 0) skipBecause(this, "only root can make its network namespace");
    for (const program of ["ip", "curl"]) needsProgram(this, program);
    far = await startHelper(["unshare", "--net", "--mount"], "far-hosts.ts");
  });
  after(() => far?.stop());
  const heard = () => far.ask("what was heard");
  beforeEach(heard);
  const inNamespace = (cwd) => [
    "nsenter",
    `--target=${far.pid}`,
    "--net",
    "--mount",
    `--wdns=${cwd}`,
  ];

  const without = (call) => (cwd) => [
    ...inNamespace(cwd),
    "/usr/bin/python3",
    join(packageRoot, "tests/support/without-call.py"),
    `${call}`,
  ];

  function supervised({ path, put, beside, start, run, ok }) {
    const serveBeside = (address) => once(beside(["node", "-e", serving(address)]).stdout, "data");

    it("reaches a listed name with a proxy or without, and only at its port", async () => {
      const url = "http://www.listed.test:8080/";
      const out = await ok(
        `curl -s ${url}; curl -sp ${url}; curl -s -d posted ${url}; ${fetching(url)}`,
        listing("*.listed.test"),
      );
      expect(out).to.equal("servedservedpostedserved\n");
      const { refused } = await run(
        `curl -sp ${url}; ${fetching(url)}`,
        listing("www.listed.test:443"),
      );
      expect(refused).to.deep.equal(["host www.listed.test:8080"]);
      expect(await heard()).to.have.length(4);
    });

    it("sends nothing to another host, not even its name to DNS, and says which it was", async () => {
      const { refused } = await run(
        [
          fetching("http://secret.other.test/"),
          `curl -s http://${OTHER}:8080/`,
          "curl -s https://tunnel.other.test/",
          fetching("http://[2001:db8::1]:8080/"),
          fetching(`http://[::ffff:${OTHER}]:8080/`),
        ].join(";"),
        listing(LISTED),
      );
      expect(refused).to.deep.equal(
        ["secret.other.test", `${OTHER}:8080`, "tunnel.other.test:443", "[2001:db8::1]:8080"].map(
          (host) => `host ${host}`,
        ),
      );
      expect(await heard()).to.deep.equal([]);
    });

    it("refuses every other way to send, and still passes datagrams on loopback", async () => {
      const out = await ok(
        python(`
import ctypes
from socket import *
udp = lambda: socket(AF_INET, SOCK_DGRAM)
def connected(to): s = udp(); s.connect(to); s.send(b"connected")
for host in ["${OTHER}", "127.0.0.1"]:
    for way in [lambda: udp().sendto(b"to", (host, 9999)), lambda: udp().sendmsg([b"m", b"sg"], [], 0, (host, 9999)), lambda: connected((host, 9999))]:
        try: way()
        except OSError: print("refused", host)
for way in [lambda: socket().sendto(b"x", MSG_FASTOPEN, ("${OTHER}", 8080)), lambda: socket().sendmsg([b"x"], [], MSG_FASTOPEN, ("${OTHER}", 8080)),
            lambda: socket(AF_INET, SOCK_SEQPACKET), lambda: socket(AF_VSOCK), lambda: socket(AF_PACKET, SOCK_RAW)]:
    try: way(); print("passed")
    except OSError: pass
print("ring", ctypes.CDLL(None).syscall(425, 1, bytes(120)))`),
      );
      expect(out).to.equal(`refused ${OTHER}\n`.repeat(3) + "ring -1\n");
      expect(await heard()).to.deep.equal(["datagram to", "datagram msg", "datagram connected"]);
    });

    it("connects to the address that it judged, though another thread keeps changing it", async () => {
      const out = await ok(
        python(`
import ctypes, socket, struct, threading
def at(host): return struct.pack("H", socket.AF_INET) + struct.pack("!H", 8080) + socket.inet_aton(host) + bytes(8)
address, libc, peers = ctypes.create_string_buffer(at("127.0.0.1")), ctypes.CDLL(None), set()
def swap(choices=[at("${OTHER}"), at("127.0.0.1")]):
    while True:
        for choice in choices: libc.memcpy(address, choice, 16)
threading.Thread(target=swap, daemon=True).start()
for _ in range(300):
    with socket.socket() as s: peers.add(s.getpeername()[0] if libc.connect(s.fileno(), address, 16) == 0 else "refused")
print(sorted(peers))`),
      );
      expect(out).to.equal("['127.0.0.1', 'refused']\n");
    });

    it("passes descriptors and long messages between a command's own threads", async () => {
      await ok(
        python(`
import os, socket, threading
a, b = socket.socketpair()
r, w = os.pipe()
long = os.urandom(3_000_000)
threading.Thread(target=lambda: (socket.send_fds(a, [b"!"], [w]), a.sendmsg([long[:9], long[9:]]))).start()
os.write(socket.recv_fds(b, 1, 1)[1][0], b"through")
assert os.read(r, 9) == b"through" and b.recv(len(long), socket.MSG_WAITALL) == long`),
      );
    });

    it("frees a closed port at once, and lets a peer see a connection's end", async () => {
      await ok(
        python(`
from socket import *
for _ in range(50):
    with socket() as probe: probe.bind(("127.0.0.1", 0)); place = probe.getsockname()
    with socket() as server, socket() as client:
        server.bind(place)
        assert client.connect_ex(place) != 0
        server.listen(); client.connect(place); client.close()
        assert server.accept()[0].recv(1) == b""`),
      );
    });

    it("carries a long download whole, to a slow reader too", async () => {
      const url = `http://${LISTED}:8080/large`;
      const sum = `${createHash("sha256").update(Buffer.alloc(20e6, "0123456789")).digest("hex")}  -\n`;
      const out = await ok(
        `curl -s ${url} | sha256sum; curl -sp ${url} | (sleep 0.2; sha256sum)`,
        listing(LISTED),
      );
      expect(out).to.equal(sum + sum);
    });

    it("goes through the user's proxy, which a command cannot use by itself", async () => {
      const more = {
        http_proxy: "http://me:p%40ss@127.0.0.1:3128",
        no_proxy: ".near.listed.test",
      };
      const { out, refused } = await run(
        `curl -s http://listed.test/a; curl -sp http://listed.test/b; curl -s http://a.near.listed.test:8080/c
         curl -s -x 127.0.0.1:3128 http://other.test/; curl -s -o /dev/null http://inward.near.listed.test:3128/; env | grep -c 3128`,
        { more, ...listing("listed.test", "*.listed.test") },
      );
      expect(out).to.equal("proxiedservedserved0\n");
      expect(refused).to.deep.equal(["address 127.0.0.1:3128"]);
      expect(await heard()).to.deep.equal([
        "proxy GET http://listed.test/a me:p@ss",
        "proxy CONNECT listed.test:80 me:p@ss",
        "listed.test/b",
        "a.near.listed.test:8080/c",
      ]);
    });

    it("cannot borrow the proxy of a command that may reach more", async () => {
      const lender = (await ok("echo $http_proxy", listing(OTHER))).trim();
      const { refused } = await run(
        `curl -s -x ${lender} http://${OTHER}:8080/; curl -sp --noproxy '' ${lender}`,
      );
      expect(refused).to.deep.equal([`address ${new URL(lender).host}`]);
      expect(await heard()).to.deep.equal([]);
    });

    it("reaches Unix sockets in the workspace and a database's, and no others", async () => {
      put("run/a");
      const open = ["repo/app.sock", "run/.s.PGSQL.5432"].map(path);
      const closed = ["run/service.sock", "repo/docker.sock", "repo/agent"].map(path);
      await Promise.all([...open, ...closed, "\0outside"].map(serveBeside));
      const script = [
        `ln -sf ${path("run/service.sock")} link.sock`,
        ...["app.sock", ...open, ...closed, "link.sock", "\0outside"].map(dialling),
      ];
      const out = await ok(script.join(";"), { more: { SSH_AUTH_SOCK: path("repo/agent") } });
      expect(out).to.equal("reached\n".repeat(3) + "EACCES\n".repeat(5));
      expect(await ok(dialling(open[0]), { mode: "plan" })).to.equal("EACCES\n");
    });

    it("knows a closed socket wherever a command has moved, linked or mounted it", async () => {
      for (const folder of ["repo/tmux-7", "run"]) put(`${folder}/a`);
      await Promise.all(["repo/tmux-7/default", "run/bus"].map(path).map(serveBeside));
      const { out } = await run(
        `ln tmux-7/default linked; mv tmux-7 moved; ${dialling("linked")}; ${dialling("moved/default")}
         cat > mounted.sh <<'END'\nmount --bind ../run sub && ${dialling("sub/bus")}\nEND\nunshare -rm sh mounted.sh 2>/dev/null
         node -e 'net.createServer((s) => s.end("own")).listen("/dev/shm/" + process.pid, function () {
           net.connect(this.address()).on("end", () => this.close()).pipe(process.stdout) })'; rm -r linked moved`,
      );
      expect(out).to.match(/^(EACCES\n){2,3}own$/);
    });

    it("does not take another's server for its own by listening at the same address", async () => {
      await once(
        beside([
          "python3",
          "-uc",
          "from socket import *; s = socket(AF_UNIX); s.bind('\\0display'); s.listen(); print(); s.accept()",
        ]).stdout,
        "data",
      );
      const out = await ok(
        python(`
from socket import *
twin = socket(AF_UNIX, SOCK_SEQPACKET); twin.bind("\\0display"); twin.listen()
other = create_server(("::", 3128), family=AF_INET6)
print(socket(AF_UNIX).connect_ex("\\0display") != 0, socket().connect_ex(("127.0.0.1", 3128)) != 0)`),
        { sandbox: { network: false } },
      );
      expect(out).to.equal("True True\n");
    });

    it("reaches only its session's servers with the network off, none in plan mode, and all with it on", async () => {
      const off = { sandbox: { network: false } };
      const server = await start(`node -e '${serving(4100)}; ${serving("\0own")}'`, off);
      await once(server.child.stdout, "data");
      const script = [
        dialling(4100),
        dialling("\0own"),
        fetching("http://127.0.0.1:8080/"),
        fetching(`http://${OTHER}:8080/`),
      ].join(";");
      const outcomes = async (options) =>
        (await ok(script, options))
          .trim()
          .split("\n")
          .map((line) => !line.startsWith("E"));
      expect(await outcomes(off)).to.deep.equal([true, true, false, false]);
      expect(await outcomes({ ...off, sessionId: "other" })).not.to.include(true);
      expect(await outcomes({ mode: "plan" })).not.to.include(true);
      expect(await outcomes({ sandbox: { network: true } })).not.to.include(false);
    });
  }
  inEachSandbox("supervised", supervised, inNamespace);
  inEachSandbox("supervised in Docker's profile", supervised, without(PIDFD_GETFD));

  inEachSandbox(
    "with no supervisor",
    ({ run, ok }) => {
      it("leaves a command only the proxy", async () => {
        const urls = [LISTED, "127.0.0.1", OTHER].map((host) => `http://${host}:8080/`);
        const { out, refused } = await run(
          `${urls.map((url) => `curl -sf ${url}`).join(";")}; ${fetching(urls[2])}; echo x > /dev/udp/${OTHER}/9999`,
          listing(LISTED),
        );
        expect(out).to.match(/^servedservedEACCES\n.*Permission denied/);
        expect(refused).to.deep.equal([`host ${OTHER}:8080`]);
        expect(await heard()).to.deep.equal([`${LISTED}:8080/`, "127.0.0.1:8080/"]);
        expect(await ok(fetching(urls[1]), { mode: "plan" })).to.equal("EACCES\n");
      });

      it("leaves the network open where the user opened it", async () => {
        expect(
          await ok(fetching(`http://${OTHER}:8080/`), { sandbox: { network: true } }),
        ).to.equal("served\n");
      });
    },
    without(PROCESS_VM_READV),
  );
});
