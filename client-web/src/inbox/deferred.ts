// What the first paint does without.
export { Inbox } from "./inbox.tsx";
export { keepNotifying } from "./notices.ts";
