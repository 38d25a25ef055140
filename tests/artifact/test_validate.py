import json

import pytest

MANIFEST = {
    "name": "guard",
    "version": "1.0.0",
    "content": {
        "trigger": "pre_action",
        "hook_category": "command",
        "entrypoint": "hooks/guard.sh",
        "tools": ["shell"],
        "timeout": 5,
    },
    "files": ["hooks/guard.sh", "hooks/lib.sh"],
}
TOML = """\
name = "guard"  # a comment
version = "1.0.0"
files = ["hooks/*.sh"]

[content]
trigger = "pre_action"
hook_category = "command"
entrypoint = "hooks/guard.sh"
tools = ["shell"]
timeout = 5.0
"""
CLEAN = json.dumps(MANIFEST, indent=2)


@pytest.fixture
def world(world):
    world.write("hooks/guard.sh", "#!/bin/sh\n")
    world.write("hooks/lib.sh", "true\n")
    return world


def problems(world):
    return {
        (p["key"], p["message"]): p["fix"] for p in world.json("validate", status=1)["problems"]
    }


def test_every_problem_is_listed_at_once_with_file_key_and_fix(world):
    (world.project / "hooks/link.sh").symlink_to("guard.sh")
    content = [
        {"trigger": "pre_action", "entrypoint": "other.sh", "timout": 3},
        {
            "trigger": "pre_action",
            "hook_category": "command",
            "entrypoint": "hooks/lib.sh",
            "on_error": "blok",
            "tools": ["bash"],
        },
    ]
    files = ["hooks/lib.sh", "../secret", "/etc/passwd", "hooks/link.sh", "gone/*"]
    world.write(
        "hubbound.json", json.dumps({"name": "My Guard", "content": content, "files": files})
    )
    found = problems(world)
    assert {key for key, _ in found} == {
        "name",
        "version",
        "content[0].hook_category",
        "content[0].entrypoint",
        "content[0].timout",
        "content[1].entrypoint",
        "content[1].on_error",
        "content[1].tools[0]",
        "files[1]",
        "files[2]",
        "files[3]",
        "files[4]",
    }
    assert found["content[0].timout", "unknown key"] == "did you mean timeout?"
    assert ("content[1].entrypoint", "hooks/lib.sh has no #! line") in found
    assert ("files[3]", "hooks/link.sh is a link") in found
    assert all(found.values())
    assert "hubbound.json, files[1]: ../secret leaves the folder" in world.fails("validate")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("hubbound.toml", TOML),
        ("hubbound.toml", "\ufeff" + TOML.replace("\n", "\r\n")),
        ("hubbound.json", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        (
            "hubbound.json",
            "// mine\n" + CLEAN.replace('"1.0.0",', '"1.0.0", /* next */').replace("5\n", "5,\n"),
        ),
        ("hubbound.json", CLEAN.replace("hooks/", "./hooks/")),
        ("hubbound.json", CLEAN.replace("hooks/", ".\\\\hooks\\\\")),
        ("hubbound.json", CLEAN.replace("pre_action", "Pre-Action").replace("shell", "Shell")),
        (
            "hubbound.json",
            json.dumps(
                {**MANIFEST, "content": [MANIFEST["content"]], "files": ["**/*"], "$schema": "x"}
            ),
        ),
    ],
    ids=range(8),
)
def test_manifests_as_people_write_them_pack_to_the_same_bytes(world, name, text):
    clean = world.write("hubbound.json", CLEAN)
    expected = world.json("pack")["digest"]
    clean.unlink()
    world.write(name, text)
    assert world.json("pack")["digest"] == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.encode("utf-16"), "UTF-16"),
        (CLEAN.replace("guard", "gárd").encode("latin-1"), "line 2: this is not UTF-8"),
        (CLEAN.replace('"timeout"', '"tools": [], "timeout"'), '"tools" is repeated'),
        (CLEAN.replace('"guard"', '"\\ud800"'), "half a character"),
        (CLEAN.replace('"guard"', '"guard\\n../x"'), "name"),
        (CLEAN.replace("1.0.0", "1.0"), "three numbers"),
        (CLEAN.replace("lib.sh", "hubbound.json/x"), "matches no file"),
        ("", "must hold one object"),
    ],
    ids=range(8),
)
def test_a_bad_manifest_gets_a_message_that_names_the_cause(world, content, message):
    world.write("hubbound.json", content)
    assert message in world.fails("validate")


@pytest.mark.parametrize(
    ("entrypoint", "script", "helper"),
    [
        ("a.sh", '#!/bin/sh\n. "$(dirname "$0")/lib/x.sh"\n', "lib/x.sh"),
        ("bin/a", '#!/bin/bash\nDIR=${0%/*}\nsource "$DIR/x.sh" || exit\n', "bin/x.sh"),
        ("a.py", "#!/usr/bin/env python3\nimport os, rules\n", "rules.py"),
        ("a.py", "#!/usr/bin/env python3\nfrom pkg.rules import x\n", "pkg/rules.py"),
        ("a.js", "#!/usr/bin/env node\nconst x = require('./lib/x');\n", "lib/x.js"),
        ("a.mjs", '#!/usr/bin/env node\nimport { x } from "./x.mjs";\n', "x.mjs"),
    ],
)
def test_a_helper_that_is_not_listed_is_named(world, entrypoint, script, helper):
    folder = world.artifact(script=script, entrypoint=entrypoint)
    world.write(folder / helper, "\n")
    assert f"it loads {helper}, which is not in files" in world.fails("validate", folder)
    assert helper in world.run("install", folder, "-p", "bob")
    listed = world.artifact(script=script, entrypoint=entrypoint, files={helper: "\n"})
    assert "warning" not in world.run("validate", listed)


def test_what_is_no_helper_is_not_named(world):
    script = (
        '#!/bin/sh\n# . "$HUBBOUND_HOOK_DIR/a.sh"\n. "$HOME/.profile"\n'
        ". .venv/bin/activate\nfind . -name x\n"
    )
    script += '. "$HUBBOUND_HOOK_DIR/b.sh" # hubbound: allow-missing\n'
    assert world.json("validate", world.artifact(script=script))["warnings"] == []


@pytest.mark.parametrize(
    "secret",
    [
        "ghp_" + "a1" * 18,
        "AKIA" + "A1" * 8,
        "-----BEGIN OPENSSH " + "PRIVATE KEY-----",
        "API_TOKEN=" + "q7" * 16,
        "sk-ant-" + "a1" * 20,
    ],
    ids=range(5),
)
def test_a_secret_is_refused_by_file_and_line_and_never_shown(world, secret):
    folder = world.artifact(script=f"#!/bin/sh\necho {secret}\n")
    for command in ("pack", "publish"):
        output = world.fails(command, folder)
        assert "hook.sh, line 2" in output and secret[-12:] not in output
    world.run("pack", world.artifact(script=f"#!/bin/sh\necho {secret} # hubbound: allow-secret\n"))


def test_an_env_file_is_refused_and_an_example_is_not(world):
    folder = world.artifact(script="#!/bin/sh\n", files={"conf/.env": "A=1"})
    assert ".env" in world.fails("pack", folder)
    world.run("pack", world.artifact(script="#!/bin/sh\n", files={".env.example": "A=1"}))


@pytest.mark.parametrize("text", ["a." * 900 + "b = 1", "a = " + "[" * 250 + "]" * 250], ids=len)
def test_toml_nested_past_the_limit_is_refused(world, text):
    world.write("hubbound.toml", text)
    assert "more than 200 levels" in world.fails("validate")


def python_artifact(world, source):
    folder = world.artifact(script=f"#!/usr/bin/env python3\n{source}\n", entrypoint="a.py")
    world.write(folder / "rules.py", "\n")
    return folder


def test_an_import_inside_a_string_loads_nothing(world):
    folder = python_artifact(world, '"""\nimport rules\n"""')
    assert world.json("validate", folder)["warnings"] == []


def test_an_import_that_does_not_start_its_line_gets_a_warning(world):
    folder = python_artifact(world, "if 1: import rules")
    assert "it loads rules.py" in world.run("validate", folder)


def test_imports_are_found_in_a_script_that_this_python_cannot_parse(world):
    folder = python_artifact(world, "syntax of the future\nfrom rules import (\n    one,\n)")
    assert "a.py, line 3: it loads rules.py" in world.fails("validate", folder)
