// An MCP server on stdio with one tool. For more, use @modelcontextprotocol/sdk.
// After a change: npm install && npm run build
import { createInterface } from "node:readline";

interface Request {
  id?: string | number;
  method: string;
  params?: { arguments?: { text?: string } };
}

const countWords = {
  name: "count_words",
  description: "Count the words of a text.",
  inputSchema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
  annotations: { readOnlyHint: true },
};

function answer({ method, params }: Request): object {
  switch (method) {
    case "initialize": {
      const serverInfo = { name: "my-plugin", version: "0.1.0" };
      return { result: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo } };
    }
    case "ping":
      return { result: {} };
    case "tools/list":
      return { result: { tools: [countWords] } };
    case "tools/call": {
      const words = params?.arguments?.text?.match(/\S+/g) ?? [];
      return { result: { content: [{ type: "text", text: `${words.length} words` }] } };
    }
    default:
      return { error: { code: -32601, message: `Unknown method ${method}` } };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line) as Request;
  if (request.id !== undefined)
    console.log(JSON.stringify({ jsonrpc: "2.0", id: request.id, ...answer(request) }));
}
