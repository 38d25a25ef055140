"""Entries in shared TOML and YAML files, as people and the agents themselves save them."""

import io
import sys
import tomllib

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from hubbound.machine import Machine
from hubbound.provider.catalog import load_adapters
from hubbound.provider.editing import format_of
from hubbound.provider.registration import Registration
from hubbound.store.store import Store
from tests.provider.agents import commands, file_of, parsed, reason
from tests.sizes import sizes

MINE = '[[hooks]]\nevent = "Stop"\ncommand = "mine"\n'
TWO = ("pre_action", "agent_stop")


def install(world, provider, **hook):
    return world.install(world.artifact(triggers=TWO, **hook), provider, scope="user")[provider]


@pytest.mark.parametrize(
    ("provider", "original"),
    [
        ("kimi", ""),
        ("kimi", 'model = "é"  # mine\r\nhooks = []\r\n\r\n[loop]\r\nsteps = 1'),
        ("hermes", "\ufeff# only a comment"),
        ("hermes", "model: é\r\nhooks: {}  # none yet\r\nnotes: |\r\n  text"),
    ],
)
def test_a_config_takes_an_install_and_comes_back_byte_for_byte(world, provider, original):
    file = world.write(file_of(world, provider, "user"), original, 0o600)
    before = world.snapshot()
    install(world, provider)
    assert reason(world, provider, file, "forbidden")
    world.run("uninstall", "guard", "--scope", "user")
    assert world.snapshot() == before


@pytest.mark.parametrize(
    ("provider", "text", "words"),
    [
        ("kimi", "a = 1\n[hooks]\nb = 1\n", 'line 2: "hooks" is not a list'),
        ("kimi", "a = \n", "not valid TOML"),
        ("kimi", "a = 1".encode("utf-16"), "UTF-16"),
        ("vibe", '[[hooks]]\nname = "hubbound-user-pre_action"\n', "line 1: another hook"),
        ("hermes", "a: 1\nhooks: {pre_verify: []}\n", 'line 2: "hooks" is in flow style'),
        ("hermes", '{"a": 1}', "line 1: the file is in flow style"),
        ("hermes", "a: &x\n  b: 1\nhooks: *x\n", "an anchor, an alias"),
        ("hermes", "hooks:\n  pre_verify: &x\n  - command: a\nb: *x\n", "an anchor, an alias"),
        ("hermes", "a: &x\n  hooks: {}\n<<: *x\n", "line 3: the file has a merge key"),
        ("hermes", "hooks:\nhooks:\n", 'line 2: "hooks" is there twice'),
        ("hermes", "hooks:\n  pre_verify: ./mine\n", '"pre_verify" is not a list'),
        ("hermes", "hooks:\n- command: a\n", '"hooks" is not a mapping'),
        ("hermes", "a: 1\n---\nb: 2\n", "a single document"),
        ("hermes", "a:\n\tb: 1\n", "line 2: this is not valid YAML"),
        ("hermes", "a: 1\n<<<<<<< ours\nb: 1\n=======\n>>>>>>> x\n", "merge conflict"),
        ("hermes", b"a: caf\xe9\n", "line 1: this is not UTF-8"),
        ("hermes", "a: 1\rb: 2\r", "a carriage return alone"),
        ("hermes", "a: " + "[" * 2000, "nested"),
        ("hermes", "- " * 100_000, "nested"),
        ("hermes", "a: " + "é" * 40 + "\nb: \x07\n" + "#\n" * 40, "line 2: this is not valid YAML"),
        ("hermes", "a: 🙂🙂🙂🙂🙂\r\nb: *x\r\n" + "#\r\n" * 9, "line 2: this is not valid YAML"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_form_that_cannot_be_edited_safely_is_refused_by_name(world, provider, text, words):
    world.write(file_of(world, provider, "user"), text)
    guard = world.artifact(triggers=TWO)
    assert words in world.fails("install", guard, "-p", f"claude,{provider}", "--scope", "user")


@pytest.mark.parametrize(
    ("line", "words"),
    [('name = "x"', 'the unknown key "name"'), ("timeout = 601", 'a "timeout" above 600')],
)
def test_an_entry_that_makes_kimi_drop_all_hooks_is_reported(world, line, words):
    world.write(file_of(world, "kimi", "user"), f"a = 1\n{MINE}{line}\n")
    assert f"line 2, has {words}" in install(world, "kimi", timeout=900)["reason"]
    _, *ours = parsed(file_of(world, "kimi", "user"))["hooks"]
    assert {entry["timeout"] for entry in ours} == {600}


def test_uninstall_keeps_what_the_user_added_in_and_after_our_toml(world):
    install(world, "kimi")
    file = file_of(world, "kimi", "user")
    text = file.read_text().replace("timeout = 600", "timeout = 600  # why?", 1)
    file.write_text(f"{text}\n# about mine\n{MINE}")
    world.run("uninstall", "guard", "--scope", "user")
    assert file.read_text() == f"# why?\n\n# about mine\n{MINE}"


def test_our_yaml_is_found_again_after_hermes_has_saved_it_in_its_own_way(world):
    install(world, "hermes")
    file = file_of(world, "hermes", "user")
    document = parsed(file)
    document["hooks"]["pre_verify"].insert(0, {"command": "mine"})
    writer = YAML(typ="safe", pure=True)
    writer.default_flow_style = False
    writer.width = 40
    writer.dump({**document, "model": "x"}, file)
    file.write_text(file.read_text().replace("timeout: 300", "timeout: 300 # why?", 1))
    world.run("sync", "--check", "--scope", "user")
    world.run("uninstall", "guard", "--scope", "user")
    assert parsed(file) == {"hooks": {"pre_verify": [{"command": "mine"}]}, "model": "x"}
    assert "# why?" in file.read_text()


def test_a_large_yaml_config_is_edited_in_place_and_judged_to_its_end(world):
    items = [f"k{number}:\n  name: é 🙂 {number}\n  list: [1, 2]\n" for number in range(600)]
    head, tail = "".join(items[:300]) + "hooks:\n", "".join(items[300:]) + "day: 2026-13-01\n"
    file = world.write(file_of(world, "hermes", "user"), f"{head}  other: []\n{tail}")
    before = world.snapshot()
    status = install(world, "hermes")
    text = file.read_text()
    assert text.startswith(head) and text.endswith(tail)
    assert f"config.yaml, line {len(text.splitlines())}:" in status["reason"]
    world.run("uninstall", "guard", "--scope", "user")
    assert world.snapshot() == before


def test_yaml_that_only_hermess_own_parser_takes_is_taken(world):
    text = "hooks_auto_accept:\ttrue\t# after a tab\nurls: [a?b]\n"
    file = world.write(file_of(world, "hermes", "user"), text)
    assert install(world, "hermes")["status"] == "installed"
    assert file.read_text().startswith(text)


def test_the_api_sees_an_edit_of_a_yaml_config_that_it_has_read_before(world):
    file = world.write(file_of(world, "hermes", "user"), "hooks_auto_accept: true\n")
    assert install(world, "hermes")["status"] == "installed"
    file.write_text(file.read_text().replace("accept: true", "accept: none"))
    assert "no consent" in install(world, "hermes")["reason"]


def pieces(*texts):
    return st.lists(st.sampled_from(texts), unique=True, max_size=4).map("".join)


@st.composite
def as_saved(draw, texts):
    text = draw(texts)
    if draw(st.booleans()):
        text = text.removesuffix("\n")
    if draw(st.booleans()):
        text = text.replace("\n", "\r\n")
    return draw(st.sampled_from(["", "\ufeff"])) + text


_TOML_TOP = pieces(
    "# hooks = [ hubbound\n",
    "\n",
    "n = nan\t# é 🙂\n",
    's = """\n[[hooks]]\ncommand = "hubbound"\nhooks = [\n"""\n',
    "grid = [\n[[1]],\n  [2] ,\n]\n",
    "dotted.hooks = [ ]\n",
)
_TOML_INLINE = ["", "hooks = []\n", "'hooks'=[ # mine\n {event='Stop',command='mine'}\n]\n"]
_TOML_TABLES = ["[a]\nhooks = [1]\n", "\n\n", "  [ b . c ]  # x\n", "[[d]]\n", "# last\n"]
_TOML_HOOKS = [MINE, '  [[ "hooks" ]] # mine\n  command = "mine"\n[hooks.env]\na = 1\n']
toml_texts = st.one_of(
    st.tuples(_TOML_TOP, st.sampled_from(_TOML_INLINE), pieces(*_TOML_TABLES)),
    st.tuples(_TOML_TOP, pieces(*_TOML_TABLES, *_TOML_HOOKS)),
).map("".join)


@st.composite
def yaml_texts(draw):
    step = " " * draw(st.integers(1, 4))
    dash = step + draw(st.sampled_from(["", step]))
    empties = ["\n", "  # none\n", " ~\n", "   null # none\n"]
    lists = [
        *empties,
        " [ ]\n",
        f"\n{dash}- command: mine\n",
        f" # mine\n\n{dash}# first\n{dash}-\n{dash}  command: >\n{dash}    mine\n",
        f"\n{dash}- {{command: mine}}\n",
    ]
    names = draw(st.lists(st.sampled_from(["A", "'B'", "other"]), unique=True, min_size=1))
    events = "".join(f"{step}{name}:{draw(st.sampled_from(lists))}" for name in names)
    hooks = draw(st.sampled_from([*empties, " {}\n", f"\n{events}", f" # mine\n{events}"]))
    parts = [
        f"hooks:{hooks}",
        "# hooks: é 🙂\n",
        "\n",
        "a: &x {b: [1,\n  2]}\nc: *x\n",
        "text: |+\n  hooks:\n    A:\n\n",
        "literal: |\n  last\n",
        "deep:\n  hooks: []\n",
        'quoted: "one\n  two"\n',
    ]
    body = "".join(draw(st.lists(st.sampled_from(parts), unique=True, max_size=5)))
    head, tail = draw(st.sampled_from([("", ""), ("---\n", ""), ("---\na0: 1\n", "...\n")]))
    return head + body + tail


def read_toml(text):
    """By two parsers, neither of which is the tomli that checks the edits."""
    values = tomllib.loads(text)
    assert commands(tomlkit.parse(text).unwrap().get("hooks")) == commands(values.get("hooks"))
    hooks = values.pop("hooks", [])
    return repr(values), [(entry.get("event"), entry["command"]) for entry in hooks]


def read_yaml(text):
    values = YAML(typ="safe", pure=True).load(io.StringIO(text)) or {}
    hooks = values.pop("hooks", None) or {}
    return values, [(event, command) for event in hooks for command in commands(hooks[event])]


@pytest.mark.parametrize("examples", sizes(25, 600))
@pytest.mark.parametrize(
    ("provider", "texts", "read"),
    [("kimi", toml_texts, read_toml), ("hermes", yaml_texts(), read_yaml)],
    ids=["toml", "yaml"],
)
def test_any_run_of_registrations_ends_in_the_original_bytes(
    tmp_path, provider, texts, read, examples
):
    machine = Machine.scratch(tmp_path / "home", tmp_path)
    file = Store(machine, "user").config_file(load_adapters(machine)[provider])

    @settings(max_examples=examples)
    @given(as_saved(texts), st.lists(st.sets(st.sampled_from("AB")), min_size=1, max_size=3))
    def holds(original, stages):
        rest, theirs = read(original.lstrip("\ufeff"))
        text, marks = original, []
        for number, events in enumerate([*stages, set()]):
            wanted = [
                Registration(e, e, file.launcher.command(e), None, number // 2 + 1)
                for e in sorted(events)
            ]
            rewritten = format_of(file).rewrite(file, text.encode(), wanted, marks, guess=False)
            text, marks = rewritten.data.decode(), rewritten.marks
            now, entries = read(text.lstrip("\ufeff"))
            ours = [(entry.event, entry.command) for entry in wanted]
            assert now == rest
            assert [entry for entry in entries if entry not in ours] == theirs
            assert sorted(entry for entry in entries if entry in ours) == ours
            if "\r" in original:
                assert text.count("\n") == text.count("\r\n")
        assert text == original

    holds()


@pytest.mark.parametrize(
    ("provider", "key"),
    [("vibe", "match = 'x'"), ("kimi", "matcher = 'x'"), ("hermes", "  matcher: x")],
)
def test_a_filter_that_somebody_adds_to_our_entry_is_drift(world, provider, key):
    world.install(world.artifact(), provider, scope="user")
    file = file_of(world, provider, "user")
    original = file.read_text()
    indent = "    " if provider == "hermes" else ""
    file.write_text(f"{original}{indent}{key}\n")
    assert "altered" in world.run("sync", "--check", "--scope", "user", status=1)
    world.run("sync", "--scope", "user")
    assert file.read_text().removeprefix(original).strip() == f"# {key.strip()}"
    world.run("sync", "--check", "--scope", "user")


@pytest.mark.parametrize(
    "value", ["!env KEY", "!!python/tuple [1]", "2026-13-01", "=", "{{name}}", "!!bool maybe"]
)
def test_yaml_that_parses_but_does_not_load_makes_an_install_limited(world, value):
    world.write(file_of(world, "hermes", "user"), f"hooks_auto_accept: true\nkey: {value}\n")
    before = world.snapshot()
    status = install(world, "hermes")
    assert status["status"] == "limited" and "config.yaml, line 2" in status["reason"]
    world.run("uninstall", "guard", "--scope", "user")
    assert world.snapshot() == before


def test_yaml_with_merges_and_dates_loads(world):
    text = "hooks_auto_accept: true\na: &a {day: 2026-12-01}\nb:\n  <<: *a\n"
    world.write(file_of(world, "hermes", "user"), text)
    assert install(world, "hermes")["status"] == "installed"


@pytest.mark.skipif(sys.version_info >= (3, 15), reason="its tomllib reads TOML 1.1")
@pytest.mark.parametrize(("provider", "status"), [("vibe", "limited"), ("kimi", "installed")])
def test_toml_that_is_too_new_for_the_agent_makes_an_install_limited(world, provider, status):
    world.write(file_of(world, provider, "user"), "a = {\n  b = 1,\n}\n")
    assert install(world, provider)["status"] == status
