// How text from a model, a tool or a file is shown. None of it can run or load anything.
export { Code, CopyButton } from "./code.tsx";
export { type DiffLine, type Hunk, statOf } from "./diff-lines.ts";
export * from "./diff.tsx";
export { languageOf } from "./highlight.ts";
export * from "./image.tsx";
export * from "./markdown.tsx";
