// node run-session.mjs "What does this project do?"
import { connect } from "orca";

const orca = await connect();
const sessionId = await orca.createSession({ mode: "auto-edit" });
const { status, answer, message } = await orca.run(sessionId, process.argv[2], {
  onEvent: ({ type, payload }) => type === "tool.call.requested" && console.error(payload.name),
});
console.log(status === "success" ? answer : `${status}: ${message}`);
orca.close();
