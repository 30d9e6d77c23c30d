// `#protocol`: the core, and what needs Node.
export * from "./core.ts";
export * from "./node/browser.ts";
export * from "./node/framing.ts";
export * from "./node/home.ts";
export * from "./node/images.ts";
export * from "./node/local.ts";
