"""Runs before each bash call."""

import json
import re
import sys

call = json.load(sys.stdin.buffer)["payload"]["tool_call"]

# Only the answer may go to stdout. An exit code other than 0 stops the run.
if re.search(r"\bgit\s+push\b.*\s(--force|-f)\b", call["arguments"]["command"]):
    print(json.dumps({"action": "deny", "reason": "No forced pushes."}))
else:
    print(json.dumps({"action": "allow"}))
