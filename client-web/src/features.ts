// Every feature, a line each, by the alphabet. What one may bring is in app/feature.ts.
export { agents } from "./agents/feature.tsx";
export { asks } from "./asks/feature.tsx";
export { automations } from "./automations/feature.tsx";
export { composer } from "./composer/feature.tsx";
export { conversation } from "./conversation/feature.tsx";
export { details } from "./details/feature.ts";
export { goals } from "./goals/feature.tsx";
export { inbox } from "./inbox/feature.tsx";
export { review } from "./review/feature.tsx";
export { sessions } from "./sessions/feature.tsx";
export { settings } from "./settings/feature.tsx";
export { shell } from "./shell/feature.tsx";
export { start } from "./start/feature.tsx";
export { terminals } from "./terminals/feature.tsx";
export { worktrees } from "./worktrees/feature.tsx";
