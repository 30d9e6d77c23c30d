// What features use of the app.
export * from "./cards.ts";
export type * from "./feature.ts";
export * from "./hooks.tsx";
export * from "./panels.ts";
export * from "./route.ts";
export * from "./saved.ts";
export * from "./screen.tsx";
export * from "./session.ts";
