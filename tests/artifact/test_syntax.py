"""An entrypoint that its interpreter cannot read is refused, or else warned of."""

import shutil

import pytest

WARNING = "its interpreter cannot read it"
NEEDS_NODE = pytest.mark.skipif(not shutil.which("node", path="/usr/bin:/bin"), reason="no node")


def warnings_of(world, script):
    return world.json("validate", world.artifact(script=script))["warnings"]


@pytest.mark.parametrize(
    "script",
    [
        "#!/bin/sh\nif then\n",
        "#!/usr/bin/env bash\necho 'open\n",
        "#!/usr/bin/env python3\ndef (\n",
        "#!/usr/bin/env python3\nreturn 2\n",
        pytest.param("#!/usr/bin/env node\nfunction (\n", marks=NEEDS_NODE),
    ],
)
def test_a_script_that_cannot_start_gets_a_warning_before_it_ever_runs(world, script):
    folder = world.artifact(script=script, on_error="block")
    assert WARNING in world.run("validate", folder)
    assert WARNING in world.fails("install", folder, "-p", "bob")
    world.install(folder, "bob", force=True)
    assert f"guard: hook.sh: {WARNING}" in world.run("doctor")
    assert world.shell("bob", "ls").status == 2


@pytest.mark.parametrize(
    "script",
    [
        '#!/bin/bash\nif [[ -n "$a"]]; then :; fi\n',
        "#!/bin/bash\n[[ $a -foo b ]]\n",
        "#!/bin/bash\n[[ -n ]]\n",
        "#!/usr/bin/env -S bash -eu\nif true\n",
        "#!/bin/sh\nif false; then\nexit 0\nfi\ncase a in\n",
        "#!/bin/sh\nexec 2>/dev/null\ncase a in\n",
        "#!/usr/bin/env python3\n# /// script\n# dependencies = ['a']\n# ///\ndef (\n",
        "#!/usr/bin/env -S python3 -u\ndef f(:\n",
    ],
)
def test_neither_a_status_of_zero_nor_a_flag_hides_the_error(world, script):
    (warning,) = warnings_of(world, script)
    assert WARNING in warning["message"]


@NEEDS_NODE
@pytest.mark.parametrize(
    ("entrypoint", "code", "cause"),
    [
        ("a.cjs", "import fs from 'fs'", "Cannot use import"),
        ("a.mjs", "return", "Illegal return"),
        ("a.js", "import fs from 'fs'; const x = {;", "Unexpected token"),
    ],
)
def test_node_reads_a_script_as_its_ending_says(world, entrypoint, code, cause):
    folder = world.artifact(script=f"#!/usr/bin/env node\n{code}\n", entrypoint=entrypoint)
    assert cause in world.run("validate", folder)


@pytest.mark.parametrize(
    "script",
    [
        "#!/usr/bin/env bash\nshopt -s extglob\ncase $1 in @(a|b)*) exit 2;; esac\n",
        '#!/bin/sh\ntouch "$HOME/ran"\n',
        '#!/usr/bin/env bash\n[[ -n $(touch "$HOME/ran") ]]\n',
        "#!/usr/bin/env python3\nimport os\nopen(os.path.expanduser('~/ran'), 'w')\n",
        "#!/usr/bin/env node\nrequire('fs').writeFileSync(process.env.HOME + '/ran', ''); return\n",
        "#!/usr/bin/env node\nimport fs from 'fs'\nawait fs.promises.readdir('.')\n",
        "#!/usr/bin/env python9\ndef (\n",
        "#!/bin\0/sh\n",
        '#!/bin/sh\nexec python3 -x "$0"\nprint(len(()))\n',
        '#!/bin/sh\n":" //; exec node "$0"\nfunction f(a) {}\n',
        '#!/bin/sh\ntail -n 1 "$0"\nexit 0\nit\'s (data\n',
    ],
)
def test_a_script_is_not_run_and_gets_no_warning_without_proof(world, script):
    assert warnings_of(world, script) == []
    assert not (world.home / "ran").exists()


def test_a_program_that_only_the_artifact_names_is_not_started(world):
    program = world.write(world.root / "elsewhere/sh", '#!/bin/sh\ntouch "$HOME/ran"\n', 0o755)
    assert warnings_of(world, f"#!{program}\nif then\n") == []
    assert not (world.home / "ran").exists()
