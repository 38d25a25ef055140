"""Options are typed, reach a hook as data, and outlast upgrades."""

import json
import tomllib

import pytest

from hubbound import api
from tests.schemas import validate
from tests.teams import DENY, guard, receipt_of, team_file, with_keys
from tests.world import RECORDER

EVERY_TYPE = {
    "text": {"type": "string", "default": "hello"},
    "level": {"type": "string", "choices": ["low", "high"], "default": "low"},
    "max-lines": {"type": "number", "default": 5},
    "strict": {"type": "boolean", "default": False},
    **DENY,
}
DUMPER = RECORDER + 'env -0 > "$HOME/variables"\n'
AWKWARD = "$(touch pwned) `touch pwned`; 'a' \"b\" \\ * é\t#x=y \x1b[31m"


def dumper(world):
    return with_keys(world.artifact("dumper", DUMPER), options=EVERY_TYPE)


def handed_over(world, command="ls", **options):
    """The options in the event, and the variables for them."""
    world.shell("bob", command, **options)
    (event,) = world.recorded()
    validate(event, "event")
    pairs = [line.partition("=") for line in (world.home / "variables").read_text().split("\0")]
    prefix = "HUBBOUND_OPTION_"
    variables = {key.removeprefix(prefix): v for key, _, v in pairs if key.startswith(prefix)}
    return event.get("options"), variables


def test_each_type_reaches_the_hook_as_data(world):
    words = [f"text={AWKWARD}\nmore", "max-lines=2.5", "strict=True", "deny=a,b", f"deny={AWKWARD}"]
    flags = [part for word in words for part in ("--set", word)]
    world.run("install", dumper(world), "-p", "bob", *flags)
    wanted = {
        "text": f"{AWKWARD}\nmore",
        "level": "low",
        "max-lines": 2.5,
        "strict": True,
        "deny": ["a,b", AWKWARD],
    }
    variables = {
        "TEXT": f"{AWKWARD}\nmore",
        "LEVEL": "low",
        "MAX_LINES": "2.5",
        "STRICT": "true",
        "DENY": f"a,b\n{AWKWARD}",
    }
    assert handed_over(world) == (wanted, variables)
    assert handed_over(world, "x" * 100_000) == (wanted, variables)
    assert not list(world.root.rglob("pwned"))
    assert "\x1b" not in world.run("config", "dumper")
    world.run("sync", "--check")
    validate(receipt_of(world, "dumper"), "receipt")
    validate(tomllib.loads(team_file(world).read_text()), "config")

    (world.store / "routes/guard").write_text("<<<<<<< ours")
    assert handed_over(world) == (wanted, variables)


def test_an_artifact_without_options_gets_none_not_even_inherited_ones(world):
    world.install(world.artifact("dumper", DUMPER), "bob")
    world.install(guard(world), "bob")
    assert handed_over(world, env={"HUBBOUND_OPTION_DENY": "ls"}) == (None, {})
    assert not team_file(world).exists()


def test_config_shows_appends_and_unsets(world):
    world.install(guard(world), "bob")
    digest = receipt_of(world)["digest"]
    (setting,) = world.json("config", "guard")["options"]
    assert (setting["value"], setting["is_default"]) == (["forbidden"], True)
    assert not team_file(world).exists()

    before = world.snapshot()
    assert '+options = {deny = ["x"]}' in world.run("config", "guard", "deny=x", "--dry-run")
    assert world.snapshot() == before

    world.run("config", "guard", "deny+=deploy")
    assert world.json("config", "guard", "deny+=deploy")["changed"] is False
    assert world.shell("bob", "deploy").reason == "no deploy"
    assert world.shell("bob", "forbidden").reason == "no forbidden"
    assert world.json("list")[0]["options"] == {"deny": ["forbidden", "deploy"]}
    assert receipt_of(world)["digest"] == digest

    assert world.json("config", "guard", 'deny=["a", "b"]')["options"][0]["value"] == ["a", "b"]
    assert world.json("config", "guard", "deny=")["options"][0]["value"] == []
    assert world.json("config", "guard", "deny=[ab]*")["options"][0]["value"] == ["[ab]*"]
    assert world.json("config", "guard", "--unset", "deny")["options"][0]["is_default"]
    assert "options" not in team_file(world).read_text()


@pytest.mark.parametrize(
    ("word", "said"),
    [
        ("levle=low", "did you mean level?"),
        ("level=medium", 'among "low", "high"'),
        ("max-lines=many", "max-lines: it must be a number"),
        ("max-lines=true", "must be a number"),
        ("max-lines=1e999", "must be a number"),
        ("strict=1", "true or false"),
        ("text+=more", "only for a list"),
        ("deny=[a, b]", "list of strings"),
        ("deny=[1]", "list of strings"),
        ("deny=a\nb", "line break"),
        ("text=" + "x" * 70_000, "longer than"),
        ("text=\udcff", "not UTF-8"),
        ("text", "KEY=VALUE"),
        ("text=ghp_" + "a1" * 18, "a secret"),
        ("deny+=https://me:hunter2222@example.com", "a secret"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_a_value_that_does_not_fit_is_refused_by_name(world, word, said):
    folder = dumper(world)
    outputs = [world.fails("install", folder, "-p", "bob", "--set", word)]
    world.install(folder, "bob")
    outputs.append(world.fails("config", "dumper", word))
    for output in outputs:
        assert said in output and "a1a1" not in output and "hunter2" not in output


def test_a_required_option_must_be_set_and_stay_set(world):
    folder = guard(world, options={"deny": {"type": "list", "description": "Words to refuse"}})
    assert "deny (list, required) Words to refuse" in world.run("show", folder)
    assert "deny: this required option is not set" in world.fails("install", folder, "-p", "bob")
    world.run("install", folder, "-p", "bob", "--set", "deny+=deploy")
    assert "required" in world.fails("config", "guard", "--unset", "deny")
    assert "required" in world.fails("test", folder, "-p", "bob")
    world.run("test", folder, "-p", "bob", "--set", "deny=ls", "--command=ls", "--expect=block")
    world.run("test", "guard", "-p", "bob", "--command=deploy", "--expect=block")


@pytest.mark.parametrize(
    ("options", "said", "way_out"),
    [
        ({}, "deny: there is no such option", ["--unset", "deny"]),
        ({"deny": {"type": "string", "default": ""}}, "must be a string", ["--set", "deny=x"]),
        ({**DENY, "team": {"type": "string"}}, "team: this required", ["--set", "team=x"]),
    ],
)
def test_an_upgrade_that_cannot_take_the_values_is_refused(world, options, said, way_out):
    world.run("install", guard(world), "-p", "bob", "--set", "deny=deploy")
    newer = guard(world, version="2.0.0", options=options)
    assert said in world.fails("upgrade", "guard")
    assert said in world.run("upgrade", status=1)
    assert world.shell("bob", "deploy").reason == "no deploy"
    world.run("install", newer, *way_out)
    world.run("sync", "--check")


def test_values_outlast_an_upgrade_and_a_new_provider_even_without_the_team_file(world):
    world.run("install", guard(world), "-p", "bob", "--set", "deny=deploy")
    team_file(world).unlink()
    newer = guard(world, version="1.1.0")
    world.run("upgrade")
    world.install(newer, "devin")
    assert world.shell("devin", "deploy").reason == "no deploy"


def test_a_changed_default_is_called_out(world):
    world.install(guard(world), "bob")
    guard(world, version="1.1.0", options={"deny": {"type": "list", "default": []}})
    assert "the default of deny changes to []" in world.run("upgrade")


def test_with_several_artifacts_a_key_goes_to_those_that_declare_it(world):
    sources = [guard(world), world.artifact("plain"), "-p", "bob"]
    assert "no such option" in world.fails("install", *sources, "--set", "dney=x")
    world.run("install", *sources, "--set", "deny=x")
    assert [row["options"] for row in world.json("list")] == [{"deny": ["x"]}, {}]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"options": {"a": {"type": "text"}}}, "options.a.type"),
        ({"options": {"a": {"type": "number", "default": "5"}}}, "options.a.default"),
        ({"options": {"a": {"type": "string", "default": "x", "choices": ["y"]}}}, "among"),
        ({"options": {"a": {"type": "number", "choices": ["y"]}}}, "options.a.choices"),
        ({"options": {"a b": {"type": "string"}}}, "right form"),
        ({"options": {"a-b": {"type": "string"}, "A_B": {"type": "string"}}}, "OPTION_A_B"),
        ({"requires": {"node": "^22"}}, "requires.node"),
        ({"requires": {"./run-me": "*"}}, "right form"),
    ],
)
def test_validate_names_a_wrong_declaration(world, keys, said):
    assert said in world.fails("validate", with_keys(world.artifact(), **keys))


def test_a_receipt_whose_keys_were_sorted_is_no_drift(world):
    world.run("install", dumper(world), "-p", "bob", "--set", "text=x", "--set", "strict=true")
    path = world.store / "hooks/dumper/hubbound-receipt.json"
    path.write_text(json.dumps(receipt_of(world, "dumper"), sort_keys=True))
    world.run("sync", "--check")


def test_the_api_takes_typed_values(world):
    machine = api.Machine.scratch(world.home, world.project)
    api.install(dumper(world), providers=["bob"], options={"max-lines": 7}, machine=machine)
    configured = api.config("dumper", {"deny": ["x"]}, mode="ask", machine=machine)
    values = {setting.name: setting.value for setting in configured.options}
    assert (configured.mode, values["max-lines"], values["deny"]) == ("ask", 7, ["x"])
    with pytest.raises(api.HubBoundError) as refused:
        api.config("dumper", {"max-lines": "7"}, machine=machine)
    assert [problem.key for problem in refused.value.problems] == ["max-lines"]
