import { expect } from "chai";
import { kindOfAddress, kindOfUrl, webUrl } from "./addresses.ts";
import { destinationAt } from "./download.ts";

describe("web addresses", () => {
  const samples = {
    loopback: "127.0.0.1 127.255.0.9 0.0.0.0 ::1 :: ::ffff:127.0.0.1 ::ffff:7f00:1 64:ff9b::7f00:1",
    "link-local": "169.254.0.1 169.254.255.254 fe80::1 ::ffff:169.254.1.1 64:ff9b::a9fe:101",
    private:
      "10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255 fd00::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 2002:a00:1::",
    public: "203.0.113.5 172.15.255.255 172.32.0.0 100.128.0.1 2001:db8::1 64:ff9b::cb00:7105",
  };
  for (const [kind, addresses] of Object.entries(samples)) {
    it(`knows ${kind} addresses in each of their forms`, () => {
      for (const address of addresses.split(" "))
        expect(kindOfAddress(address), address).to.equal(kind);
    });
  }

  it("sees through other spellings of a host", () => {
    for (const host of "2130706433 0x7f.1 0177.0.0.1 127.1 [::1] LOCALHOST. a.localhost ①②⑦.0.0.1".split(
      " ",
    ))
      expect(kindOfUrl(webUrl(`http://${host}/`)), host).to.equal("loopback");
    expect(kindOfUrl(webUrl("http://localhost.example/"))).to.equal("public");
  });

  it("gives rules one spelling of a URL", () => {
    expect(webUrl(" HTTPS://Docs.Example.:443/a/../b").href).to.equal("https://docs.example/b");
  });

  it("refuses other schemes, and a user name that poses as the host", () => {
    for (const text of ["file:///etc/hosts", "ftp://a.example", "a.example", ""])
      expect(() => webUrl(text)).to.throw("is not a URL that starts with http");
    expect(() => webUrl("https://docs.example@other.example/")).to.throw("user name");
  });

  it("counts a name as private when any of its addresses is", () => {
    const at = (...list) =>
      destinationAt(
        "a.example",
        list.map((address) => ({ address, family: 4 })),
      );
    expect(at("203.0.113.5").risk).to.equal(undefined);
    expect(at("203.0.113.5", "10.0.0.1").risk)
      .to.have.property("text")
      .that.includes("a.example (10.0.0.1) is a private");
  });
});
