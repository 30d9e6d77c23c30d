"""An MCP server on stdio with one tool. For more, use the `mcp` package."""

import json
import sys

COUNT_WORDS = {
    "name": "count_words",
    "description": "Count the words of a text.",
    "inputSchema": {
        "type": "object",
        "properties": {"text": {"type": "string"}},
        "required": ["text"],
    },
    "annotations": {"readOnlyHint": True},
}


def answer(method, params):
    if method == "initialize":
        return {
            "result": {
                "protocolVersion": "2025-06-18",
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "my-plugin", "version": "0.1.0"},
            }
        }
    if method == "ping":
        return {"result": {}}
    if method == "tools/list":
        return {"result": {"tools": [COUNT_WORDS]}}
    if method == "tools/call":
        words = params.get("arguments", {}).get("text", "").split()
        return {"result": {"content": [{"type": "text", "text": f"{len(words)} words"}]}}
    return {"error": {"code": -32601, "message": f"Unknown method {method}"}}


for line in sys.stdin.buffer:
    request = json.loads(line)
    if "id" in request:
        reply = answer(request["method"], request.get("params", {}))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
