import { expect } from "chai";
import { fileAt, fileNamedBy } from "./file-reference.ts";

describe("a reference to a file", () => {
  it("is a path, with its line in any of the usual forms", () => {
    for (const place of [":12", ":12:5", ":12-20", "#L12", "#L12-L20"])
      expect(fileNamedBy(`./src/a.ts${place}`)).to.deep.equal({ path: "src/a.ts", line: 12 });
    for (const path of ["README.md", "/repo/app/[id]/page.tsx", "C:\\repo\\é.ts"])
      expect(fileNamedBy(path)).to.deep.equal({ path, line: undefined });
    expect(fileAt("Makefile:3")).to.deep.equal({ path: "Makefile", line: 3 });
  });

  it("is not code, a command, a folder or an address", () => {
    const others = ["item.price", "1.2.3", "a / b.c", "cat src/a.ts", "src/", "src/*.ts"];
    const addresses = ["example.com:8080", "127.0.0.1:80", "https://a.test/b.md", "~/a.toml"];
    expect([...others, ...addresses].filter(fileNamedBy)).to.deep.equal([]);
    expect(["javascript:void(0)", "#top", "//a.test/b", ""].filter(fileAt)).to.deep.equal([]);
  });
});
