"""One session of an agent, played with its recorded payloads through its registered commands."""

from tests.world import SHELL_CALLS, WRITES, payload

FIRST = ("bob", "devin", "xbot")
_STOPS = {"xbot": "AgentStop"}


class Session:
    def __init__(self, world, provider="claude", scope="project", session_id=None, **options):
        self.world, self.provider, self.scope = world, provider, scope
        self.session_id = session_id
        self.options = options

    def send(self, trigger, name, **fields):
        """What the model hears, or nothing."""
        call = payload(self.provider, name, self.world.project) | fields
        call.pop("timestamp", None)
        if self.session_id:
            call["session_id"] = self.session_id
        self.reply = reply = self.world.fire(
            self.provider, call, trigger, self.scope, **self.options
        )
        if reply.status:
            return reply.reason
        if not reply.json:
            return reply.stdout.strip()
        inner = reply.specific
        said = [inner.get("permissionDecisionReason"), inner.get("additionalContext")]
        return "\n".join(filter(None, [reply.json.get("reason"), *said]))

    def call(self, tool, trigger="pre_action", **arguments):
        name = SHELL_CALLS[self.provider]
        return self.send(trigger, name, tool_name=tool, tool_input=arguments)

    def shell(self, command, trigger="pre_action"):
        return self.send(trigger, SHELL_CALLS[self.provider], tool_input={"command": command})

    def write(self, path, content="one\n", trigger="pre_action"):
        key = "path" if self.provider in ("bob", "xbot") else "file_path"
        arguments = {key: str(self.world.project / path), "content": content}
        return self.send(trigger, WRITES[self.provider], tool_input=arguments)

    def has_written(self, path, content="one\n"):
        self.world.write(path, content)
        return self.write(path, content, "post_action")

    def start(self):
        return self.send("session_start", "SessionStart")

    def prompt(self, text="go on"):
        return self.send("prompt_submit", "UserPromptSubmit", prompt=text)

    def stop(self, **fields):
        return self.send("agent_stop", _STOPS.get(self.provider, "Stop"), **fields)
