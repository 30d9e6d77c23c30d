// Every feature, a line each, by the alphabet. What one may bring is in app/feature.ts.
export { asks } from "./asks/feature.tsx";
export { composer } from "./composer/feature.tsx";
export { conversation } from "./conversation/feature.tsx";
export { details } from "./details/feature.ts";
export { sessions } from "./sessions/feature.ts";
export { shell } from "./shell/feature.tsx";
export { start } from "./start/feature.ts";
