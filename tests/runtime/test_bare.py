"""A Python hook with an empty list of dependencies starts sooner, and behaves like any other."""

import json

import pytest

from tests.processes import has_ended
from tests.world import eventually

HEADER = "#!/usr/bin/env python3\n# /// script\n# dependencies = []\n# ///\n"
USUAL = "#!/usr/bin/env python3\n"
BEHAVIOURS = {
    "event": "import json, sys; sys.exit(json.load(sys.stdin)['tool_input']['command'])",
    "block": "import sys; print('no é', file=sys.stderr); exit(2)",
    "helpers": "import runtime, sub.deep, sys; quit(f'{runtime.A} {sub.deep.B}')",
    "main": "import os, sys; sys.exit(__name__ + os.path.basename(__file__ + sys.argv[0]))",
    "variables": "import os; os.system('echo $HUBBOUND_COMMAND >&2'); os._exit(2)",
    "traceback": "def f():\n    raise KeyError('x')\nf()",
    "syntax": "def (",
    "at exit": "import atexit, sys; atexit.register(print, 'late', file=sys.stderr); sys.exit(2)",
    "thread": "import sys, threading as t; sys.stdout = sys.stderr\n"
    "t.Timer(0.05, print, 't').start(); exit(2)",
    "unclosed": "kept = open(2, 'w'); kept.write('buffered'); raise SystemExit(2)",
    "one closed": "with open(__file__) as a: kept = open(2, 'w'); kept.write('no'); exit(2)",
    "detached": "a = open(2, 'w'); kept = a.detach(); kept.write(b'no'); exit(2)",
    "finalizer": "import os\nclass A:\n closed = True\n def __del__(_, w=os.write): w(2, b'no')\n"
    "a = A(); exit(2)",
    "redirected": "import sys; reply = sys.stdout; sys.stdout = sys.stderr\n"
    """print('{"decision": "block", "reason": "no"}', file=reply)""",
    "no stdout": "import sys; sys.stdout = None\n"
    """print('{"decision": "block", "reason": "no"}', file=sys.__stdout__)""",
    "redirected reason": "import sys; sys.stderr.write('no'); sys.stderr = sys.stdout; exit(2)",
    "signal": "import os, signal; os.kill(os.getpid(), signal.SIGTERM)",
    "descriptors": "import os; exit(str(sorted(os.listdir('/dev/fd'))))",
    "resources": "from importlib.resources import files as f\n"
    "exit((f('sub') / 'a.txt').read_text())",
    "package data": "import pkgutil; exit(pkgutil.get_data('sub', 'a.txt').decode())",
    "modules": "import pkgutil as p, sub; exit(str([m[1] for m in p.iter_modules(sub.__path__)]))",
    "source": "import sub.deep as m; exit(m.__loader__.get_source('sub.deep') + m.__cached__)",
    "spec": "import sub as s; exit(str([s.__spec__.has_location, type(s.__loader__), s.__path__]))",
    "own loader": "exit(str([sorted(globals()), type(__loader__), type(__builtins__)]))",
    "run module": "import runpy; exit(str(runpy.run_module('sub.deep')['B']))",
    "loaded name": "import shlex, re; exit(shlex.OWN)",
    "namespace": "import plain.inner; exit(plain.inner.C)",
}
HELPERS = {
    "runtime.py": "A = 1\n",
    "shlex.py": "OWN = 'its own'\n",
    "plain/inner.py": "C = 'c'\n",
    "sub/__init__.py": "",
    "sub/deep.py": "B = 2\n",
    "sub/a.txt": "data",
}


def install(world, header, code, **hook):
    # The same number of lines, so that tracebacks agree.
    script = header + "#\n" * (4 - header.count("\n")) + code + "\n"
    folder = world.artifact("hook", script, entrypoint="hook.py", files=HELPERS, **hook)
    world.install(folder, "bob", force=True)


@pytest.mark.parametrize("code", BEHAVIOURS.values(), ids=BEHAVIOURS)
@pytest.mark.system
def test_it_does_what_it_would_in_a_python_of_its_own(world, code):
    replies = []
    for header in (USUAL, HEADER):
        install(world, header, code, on_error="block")
        reply = world.shell("bob", "some é")
        replies.append((reply.status, reply.stdout, reply.stderr))
    assert replies[0] == replies[1]
    assert not list(world.store.rglob("__pycache__/*")) and world.json("sync", "--check")["ok"]


def test_only_a_hook_that_opts_in_is_spared_the_wrapper(world):
    real = (world.bin / "python3").resolve()
    (world.bin / "python3").unlink()
    world.write(world.bin / "python3", f'#!/bin/sh\necho >> "$HOME/n"\nexec {real} "$@"\n', 0o755)
    starts = []
    for header in (USUAL, HEADER.replace("dependencies = []", "requires-python = ''"), HEADER):
        install(world, header, "exit(2)")
        world.shell("bob", "ls")
        world.write(world.home / "n", "")
        assert world.shell("bob", "ls").status == 2
        starts.append(len((world.home / "n").read_text()))
    assert starts == [1, 1, 0]


def test_its_bytecode_is_never_used_for_other_text(world):
    install(world, HEADER, "import runtime; exit(runtime.A)")
    assert "status 1" in world.shell("bob", "ls").stderr
    assert len(list((world.state / "bytecode").glob("hook-*"))) == 1
    world.write(".hubbound/hooks/hook/runtime.py", "A = 2\n")
    assert world.shell("bob", "ls").status == 2


def test_a_timeout_ends_it_and_what_it_started(world):
    code = "import os; os.system('sleep 60 & echo $! >pid; wait')"
    install(world, HEADER, code, timeout=1, on_error="block")
    assert "timed out" in world.shell("bob", "ls").reason
    pid = int((world.project / "pid").read_text())
    assert eventually(lambda: has_ended(pid))


def test_one_that_an_earlier_release_installed_starts_as_it_did(world):
    install(world, HEADER, "import sys; exit(2 - sys.flags.no_site)", on_error="allow")
    assert world.shell("bob", "ls").passes
    receipt = world.store / "hooks/hook/hubbound-receipt.json"
    older = {key: value for key, value in json.loads(receipt.read_text()).items() if key != "bare"}
    receipt.write_text(json.dumps(older))
    world.run("sync")
    assert world.shell("bob", "ls").status == 2
