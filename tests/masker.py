"""A hook that masks one secret in a tool's output, and crashes when the output says so."""

SECRET = "dummy-4711"
MASKER = """\
#!/usr/bin/env python3
import json, sys
output = json.load(sys.stdin)["tool_output"]
if "crash" in output:
    print(output, file=sys.stderr)
    sys.exit(2 if "status-2" in output else 1)
print(json.dumps({"updated_output": output.replace("dummy-4711", "####")}))
"""
