// Every feature, a line each, by the alphabet. What one may bring is in app/feature.ts.
export { asks } from "./asks/feature.tsx";
export { composer } from "./composer/feature.ts";
export { conversation } from "./conversation/feature.tsx";
export { details } from "./details/feature.ts";
export { inbox } from "./inbox/feature.tsx";
export { review } from "./review/feature.tsx";
export { sessions } from "./sessions/feature.tsx";
export { shell } from "./shell/feature.tsx";
export { start } from "./start/feature.tsx";
