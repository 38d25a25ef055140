"""Bad input gets a message, quickly. The large inputs here would take hours at quadratic cost."""

import json
import os
import pwd
import zipfile

import pytest

from hubbound import api
from hubbound.runtime.contract import LOG, PREVIOUS_LOG
from tests.processes import memory_cap
from tests.teams import with_keys

MB = 1024 * 1024
NOT_UTF8 = os.fsdecode(b"caf\xe9")
SCRIPT = "#!/bin/sh\n"


def config_with(world, command, **group):
    hooks = {"PreToolUse": [{**group, "hooks": [{"type": "command", "command": command}]}]}
    return world.write(world.config("claude"), json.dumps({"hooks": hooks}))


# Manifests and archives.


@pytest.mark.parametrize("glob", ["*a" * 20 + "*[b]", "**a" * 20 + "**[b]"], ids=len)
def test_a_glob_with_many_stars_is_found_to_match_nothing(world, glob):
    folder = world.artifact(script=SCRIPT, files={"a" * 100: "x"})
    with_keys(folder, files=["hook.sh", glob])
    assert f"{glob} matches no file" in world.fails("validate", folder)


def test_a_glob_does_not_look_through_a_linked_folder(world):
    folder = with_keys(world.artifact(script=SCRIPT), files=["hook.sh", "outside/*"])
    world.write("secret.txt", "x")
    (folder / "outside").symlink_to(world.project)
    assert "outside/* matches no file" in world.fails("validate", folder)


def test_a_brace_that_is_never_closed_is_plain_text(world):
    glob = "{" + "a," * 100_000
    shown = world.json("show", world.artifact(when={"paths": [glob]}), "-p", "bob")
    assert shown["manifest"]["content"]["when"]["paths"] == [glob]


@pytest.mark.parametrize("glob", ["{a,b}" * 8, "{a," * 50_000 + "}" * 50_000], ids=len)
def test_a_glob_that_stands_for_too_many_others_is_refused(world, glob):
    folder = world.artifact(when={"paths": [glob]})
    assert "stands for more than 200 others" in world.fails("validate", folder)


def test_braces_cannot_grow_a_manifest_past_its_limit(world):
    folder = world.artifact(when={"paths": ["{a,b}" * 7 + "x" * 200_000]})
    assert "once its braces are written out" in world.fails("validate", folder)


def test_only_the_first_thousand_problems_are_listed(world):
    result = world.json("validate", world.artifact(tools=[1] * 100_000), status=1)
    assert "more than 1,000 problems" in result["error"]
    assert len(result["problems"]) == 1000


@pytest.mark.parametrize("matcher", ["a{99999999999}", "(" * 2000 + ")" * 2000], ids=len)
def test_a_matcher_too_large_to_compile_is_a_problem(world, matcher):
    folder = world.artifact(protocol="claude", matcher=matcher)
    assert "not a regular expression" in world.fails("validate", folder)


def test_a_toml_number_too_large_to_print_is_refused(world):
    world.write("hubbound.toml", "name = 0x" + "f" * 5000)
    assert "over 300 digits" in world.fails("validate")


def test_a_long_run_of_carriage_returns_is_one_line_ending(world):
    plain = world.json("pack", world.artifact(script=SCRIPT))["digest"]
    folder = world.artifact(script="#!/bin/sh" + "\r" * 2_000_000 + "\n")
    assert world.json("pack", folder)["digest"] == plain


def test_text_that_nearly_is_a_web_token_is_packed(world):
    text = "eyJ-" * 500 + ".eyJ" + "a" * MB
    world.run("pack", world.artifact(script=SCRIPT, files={"data": text}))


def test_a_helper_with_a_name_too_long_for_the_disk_is_named(world):
    folder = world.artifact(script=f'#!/bin/sh\n. "$HUBBOUND_HOOK_DIR/{"x" * 300}"\n')
    assert "which is not in files" in world.fails("validate", folder)


def test_litter_in_a_zip_is_passed_over_and_a_path_that_leaves_is_not(world):
    packed = world.project / world.json("pack", world.artifact())["path"]
    with zipfile.ZipFile(packed, "a") as archive:
        archive.writestr(".DS_Store", "")
    world.run("validate", packed)
    with zipfile.ZipFile(packed, "a") as archive:
        archive.writestr("../reserved", "")
    assert "../reserved leaves the folder" in world.fails("validate", packed)


@pytest.mark.system
def test_an_install_that_is_short_of_memory_says_so(world):
    folder = world.artifact(script=SCRIPT, files={"data": ""})
    os.truncate(folder / "data", 99 * MB)
    output = world.fails("install", folder, "-p", "claude", preexec_fn=memory_cap(200))
    assert "there is not enough memory" in output


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("input = { when = 2020-01-01 }", "put the value in quotes"),
        ('env = { "A=B" = "c" }', "A=B cannot be set"),
        ('env = { A = "\\u0000" }', "A cannot be set"),
        ('files = { a = "", "a/b" = "" }', "cannot both be files"),
    ],
    ids=range(4),
)
def test_a_case_that_cannot_be_set_up_is_a_problem(world, text, message):
    folder = world.artifact()
    world.write(folder / "cases.toml", f'[[case]]\nexpect = "pass"\n{text}\n')
    assert message in world.fails("test", folder, "-p", "bob")


# Configs.


@pytest.mark.system
@pytest.mark.parametrize(
    ("layout", "item", "count"),
    [
        ('{"x": [%s]}', "[]", 2_000_000),
        ('{"hooks": {"PreToolUse": [%s]}}', '{"hooks": [{"command": "echo N"}]}', 150_000),
        ("{%s}", '"kN": 1', 400_000),
        ("{/*%s*/}", "*/\n// a comment\n/*", 300_000),
    ],
    ids=["arrays", "handlers", "keys", "comments"],
)
def test_a_large_config_of_any_shape_is_edited_in_bounded_memory(world, layout, item, count):
    text = layout % ",".join(item.replace("N", str(number)) for number in range(count))
    config = world.write(world.config("claude"), text)
    world.run("install", world.artifact(), "-p", "claude", preexec_fn=memory_cap(400))
    assert "claude pre_action" in config.read_text()
    world.run("uninstall", "--all", preexec_fn=memory_cap(400))
    assert config.read_text() == text


def test_many_copies_of_our_entry_go_and_other_handlers_stay(world):
    world.install(world.artifact(), "claude")
    ours = {"command": world.command("claude")}
    theirs = {"command": "echo mine"}
    groups = [{"hooks": [ours]}] * 500 + [{"hooks": [ours, theirs, *[ours] * 500]}]
    hooks = {"PreToolUse": groups} | {f"Event{number}": groups[:1] for number in range(500)}
    config = world.write(world.config("claude"), json.dumps({"hooks": hooks}))
    (world.store / "created.jsonl").unlink()
    world.run("uninstall", "--all")
    assert json.loads(config.read_text()) == {"hooks": {"PreToolUse": [{"hooks": [theirs]}]}}


@pytest.mark.system
def test_a_change_too_hard_to_align_is_shown_whole(world):
    old = "".join(f"{number % 150}\nold {number}\n" for number in range(2400))
    world.install(world.artifact(script=SCRIPT, files={"data": old}), "bob")
    folder = world.artifact(script=SCRIPT, files={"data": old.replace("old", "new")})
    output = world.run("install", folder, "-p", "bob", "--dry-run")
    assert "\n-old 2399\n" in output and "\n+new 2399\n" in output


# Imports.


@pytest.mark.parametrize(
    "command", ['echo "' + "$(a)" * 100, "sh " + "é" * 200 + "/x", "echo " + "$(" * 5000], ids=len
)
def test_an_odd_command_is_imported_as_it_is(world, command):
    (made,) = world.json("import", config_with(world, command))["artifacts"]
    assert (world.project / made["path"] / "imported-1.sh").read_text().endswith(f"{command}\n")


def test_a_script_of_endless_parent_folders_is_imported(world):
    world.write("hooks/a.sh", SCRIPT + "../" * 50_000)
    (made,) = world.json("import", config_with(world, "hooks/a.sh"))["artifacts"]
    assert made["files"] == ["hubbound.json", "a.sh"]


def test_a_matcher_that_would_never_end_is_left_out_of_an_import(world):
    config = config_with(world, "true", matcher="(.?){60}!")
    (left,) = world.json("import", config, status=1)["skipped"]
    assert "takes too long" in left["reason"]


# Records.


def test_a_receipt_with_a_broken_matcher_is_damaged(world):
    world.install(world.artifact(protocol="claude", matcher="Bash"), "claude")
    receipt = next((world.store / "hooks/guard").glob("*.json"))
    receipt.write_text(receipt.read_text().replace('"Bash"', '"("'))
    assert "its matcher is not a regular expression" in world.run("list")


def test_the_log_passes_over_a_pipe_and_lines_that_make_no_sense(world):
    good = {"format": 1, "time": 1, "store": "/", "provider": "bob", "trigger": "pre_action"}
    good |= {"hook": "guard", "answer": "pass", "ms": 1}
    lines = [json.dumps(good | {"time": 1e300}), "[" * 5000, json.dumps(good)]
    world.write(world.state / LOG, "\n".join(lines))
    os.mkfifo(world.state / PREVIOUS_LOG)
    assert world.run("log").count("guard") == 1


# The machine and its paths.


@pytest.mark.parametrize("home", ["", "relative"])
def test_a_home_that_is_no_full_path_is_refused(world, home):
    assert "set HOME" in world.fails("list", env={"HOME": home})


def test_a_home_that_links_to_itself_is_refused(world):
    (world.root / "loop").symlink_to("loop")
    assert "a loop of links" in world.fails("list", env={"HOME": str(world.root / "loop")})


def test_no_home_and_no_account_is_refused(world, monkeypatch):
    unknown = max(account.pw_uid for account in pwd.getpwall()) + 1
    monkeypatch.setattr(os, "getuid", lambda: unknown)
    monkeypatch.delenv("HOME")
    with pytest.raises(api.HubBoundError, match="home folder is not known"):
        api.list_installed()


def test_a_deleted_working_folder_is_named(world):
    gone = world.project / "gone"
    gone.mkdir()
    output = world.run("list", status=1, cwd=gone, preexec_fn=gone.rmdir)
    assert "the working folder has been deleted" in output


def test_events_in_a_project_that_is_not_utf8_show_in_the_log(world):
    project = world.root / NOT_UTF8
    project.mkdir()
    world.install(world.artifact(), "claude", cwd=project)
    config = project / ".claude/settings.json"
    assert world.shell("claude", "echo forbidden", cwd=project, config=config).reason
    (entry,) = world.json("log", "--here", cwd=project)
    assert (entry["answer"], entry["store"]) == ("block", str(project / ".hubbound"))


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_a_name_that_is_not_utf8_is_refused_where_it_would_be_recorded(world, flags):
    folder = world.artifact().rename(world.root / NOT_UTF8)
    assert "not UTF-8" in world.fails("install", folder, "-p", "bob", *flags)
    assert "name" in world.fails("init", NOT_UTF8, *flags)
    assert "not UTF-8" in world.run("registry", "add", "team", folder, *flags, status=1)
