"""An author's git repository, with artifacts in folders and releases as tags."""

import shutil

from tests.teams import with_keys


class Upstream:
    def __init__(self, world, *options):
        self.world = world
        self.path = world.root / "up stream"
        self.url = f"git+file://{self.path}"
        world.git("init", *options, self.path)

    def git(self, *arguments):
        return self.world.git(*arguments, cwd=self.path).strip()

    def put(self, version, name="guard", folder=None, says="", **keys):
        """A guard that blocks every call, and gives its version as the reason."""
        reply = {"decision": "block", "reason": says or version}
        made = with_keys(self.world.answering(name, reply, version=version), **keys)
        shutil.copytree(made, self.path / (folder or name), dirs_exist_ok=True)

    def tag(self, *names):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "change")
        for name in names:
            self.git("tag", "--force", name)

    def release(self, version, *tags, **options):
        self.put(version, **options)
        self.tag(*tags or [f"v{version}"])

    def install(self, ref, folder="guard", **options):
        self.world.install(f"{self.url}#{ref}:{folder}", "bob", **options)
