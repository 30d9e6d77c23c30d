import { expect } from "chai";
import { hrefOf, routeOf } from "./route.ts";

describe("the app's routes", () => {
  it("keep any text through an address", () => {
    const route = { path: ["files", "a/b ?#%é"], query: { cwd: "C:\\my work\\a+b&c=d?" } };
    expect(routeOf(hrefOf(route.path, { ...route.query, absent: undefined }))).to.deep.equal(route);
  });

  it("read an empty or a broken address", () => {
    expect(routeOf("")).to.deep.equal({ path: [], query: {} });
    expect(routeOf("#/session/%E0").path).to.deep.equal(["session", "%E0"]);
  });
});
