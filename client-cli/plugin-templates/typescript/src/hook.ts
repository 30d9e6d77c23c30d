// Runs before each bash call. After a change: npm install && npm run build
import { json } from "node:stream/consumers";

interface Input {
  payload: { tool_call: { name: string; arguments: { command: string } } };
}

const { payload } = (await json(process.stdin)) as Input;
const isForced = /\bgit\s+push\b.*\s(--force|-f)\b/.test(payload.tool_call.arguments.command);

// Only the answer may go to stdout. An exit code other than 0 stops the run.
console.log(
  JSON.stringify(isForced ? { action: "deny", reason: "No forced pushes." } : { action: "allow" }),
);
