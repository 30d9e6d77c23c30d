// node run-session.mjs [PROMPT]
import { connect } from "orca";

const [prompt = "What does this project do?"] = process.argv.slice(2);
const orca = await connect();
const sessionId = await orca.createSession({ mode: "auto-edit" });
const { status, answer, message } = await orca.run(sessionId, prompt, {
  onEvent: ({ type, payload }) => type === "tool.call.requested" && console.error(payload.name),
});
console.log(status === "success" ? answer : `${status}: ${message}`);
orca.close();
