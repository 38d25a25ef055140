"""A machine with an /etc of its own, an administrator, and a user without any rights."""

import os
import subprocess
from pathlib import Path

from tests.world import CACHE, COMMAND, World

USER = 4242
_ENTER = 'mount --bind "$0" /etc && mount --bind "$1" "$2" && shift 2 && exec "$@"'
_AS_USER = ["setpriv", f"--reuid={USER}", f"--regid={USER}", "--clear-groups"]
# HubBound's own Python may lie in root's home.
_MAY_READ_ALL = ["--inh-caps=+dac_override", "--ambient-caps=+dac_override"]


class Company(World):
    def __init__(self, root):
        super().__init__(root)
        self.etc = self.root / "etc"
        self.cache = self.root / "cache"
        self.cache.mkdir()
        self.admin_home = self.root / "admin"
        self.admin_home.mkdir()
        self.write(
            self.etc / "passwd", f"root:x:0:0::/:/bin/sh\ndev:x:{USER}:{USER}::/:/bin/bash\n"
        )
        self.write(self.etc / "group", f"root:x:0:\ndev:x:{USER}:\n")
        self.write(self.etc / "hosts", "127.0.0.1 localhost\n")
        # Copilot does not start without one.
        public = next(Path("/usr/share/ca-certificates/mozilla").glob("*.crt"))
        self.write(self.etc / "ssl/certs/ca-certificates.crt", public.read_bytes())

    @property
    def entering(self):
        """Starts a command in a mount namespace in which /etc is this machine's."""
        private = ["unshare", "-m", "--propagation", "private"]
        return [*private, "sh", "-c", _ENTER, str(self.etc), str(CACHE), str(self.cache)]

    @property
    def as_user(self):
        for top in (self.home, self.project):
            for path in (top, *top.rglob("*")):
                os.lchown(path, USER, USER)
        return [*self.entering, *_AS_USER]

    def admin(self, *arguments, status=0, umask=0o022):
        env = {"PATH": self.env["PATH"], "HOME": str(self.admin_home)}
        return self._command(self.entering, arguments, status, env=env, umask=umask)

    def user(self, *arguments, status=0):
        return self._command([*self.as_user, *_MAY_READ_ALL], arguments, status, env=self.env)

    def _command(self, prefix, arguments, status, **options):
        argv = [*prefix, COMMAND, *map(str, arguments)]
        done = subprocess.run(argv, cwd=self.project, capture_output=True, text=True, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def managed_files(self):
        paths = self.etc.rglob("*")
        return {path: (path.is_file() and path.read_bytes(), path.stat().st_mode) for path in paths}
