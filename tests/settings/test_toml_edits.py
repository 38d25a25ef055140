"""Edits to config.toml keep what people wrote, however they wrote it."""

import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hubbound.files.tomledit import TomlText
from hubbound.files.tomllines import line_of_key

LAYOUTS = [
    '[hooks.a]\nmode = "ask" # why\noptions = { deny = ["x"] }\n\n# next\n[registries.r]\nk = 1\n',
    '[hooks.a]\nmode = "ask"\n[hooks.a.options] # own\ndeny = [\n  "x", # why\n]\n',
    '[hooks.a]\nmode = "ask"\n[registries.r]\nk = 1 # why\n[hooks.a.options]\ndeny = ["x"]\n',
    '[hooks]\na.mode = "ask" # why\na.options.deny = ["x"]\n',
    '[hooks]\n# why\na = { mode = "ask", options = { deny = ["x"] } }\n',
    'hooks.a.mode = "ask"\nhooks.a.options.deny = ["x"] # why\n',
    'hooks = { a = { mode = "ask", options = { deny = ["x"] } } } # why\n',
    "  [ hooks . 'a' ]  # why\n\tmode='ask'\n\toptions.deny=['x']\n\n\n",
    '[hooks.b]\nk = "#not"\n[registries.r]\n[hooks.a]\nmode = "ask"\noptions.deny = ["x"]',
]
SAVINGS = [
    lambda text: text.encode(),
    lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
    lambda text: text.replace("\n", "\r\n", 1).encode(),
    lambda text: text.rstrip("\n").encode(),
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_edit_works_in_every_layout_and_keeps_the_comments(layout):
    for save in SAVINGS:
        text = TomlText(save(layout), "config.toml")
        comments = sorted(text.comments)
        text.set(["hooks", "a", "options", "deny"], ["x", "y"])
        text.set(["hooks", "a", "options", "more"], 2)
        text.set(["hooks", "a", "providers"], ["bob"])
        text.remove(["hooks", "a", "mode"])
        text.add_table("hooks", "c.d", {"options": {"k": True}})
        hooks = tomllib.loads(text.encode().decode("utf-8-sig"))["hooks"]
        assert hooks["a"] == {"options": {"deny": ["x", "y"], "more": 2}, "providers": ["bob"]}
        assert hooks["c.d"] == {"options": {"k": True}}
        text.remove(["hooks", "a", "options"])
        text.remove(["hooks", "a"])
        assert "a" not in text.values["hooks"]
        assert sorted(text.comments) == comments


@settings(max_examples=60)
@given(
    st.sampled_from([*LAYOUTS[:6], *LAYOUTS[7:], "", "# only\n", "format = 1\n\n"]),
    st.sampled_from(SAVINGS),
    st.permutations([("hooks", "x"), ("registries", "y"), ("hooks", "z.z")]),
    st.text(max_size=10),
)
def test_tables_that_are_added_leave_without_a_trace(layout, save, order, value):
    data = save(layout)
    for group, name in sorted(order):
        text = TomlText(data, "config.toml")
        text.add_table(group, name, {"options": {"k": [value]}})
        data = text.encode()
    assert tomllib.loads(data.decode("utf-8-sig"))["hooks"]["x"]["options"]["k"] == [value]
    for key in order:
        text = TomlText(data, "config.toml")
        text.remove(key)
        data = text.encode()
    assert data == save(layout)


def test_a_new_key_does_not_come_between_a_comment_and_its_table():
    text = TomlText(LAYOUTS[0].encode(), "config.toml")
    text.set(["hooks", "a", "version"], "<2")
    assert '# why\nversion = "<2"\noptions = { deny = ["x"] }\n\n# next\n[reg' in text.text


def test_a_keys_line_is_not_that_of_its_name_elsewhere():
    text = '# mode\n[hooks.b]\nmode = "mode"\n[hooks.a]\nk = """\nmode = 1\n"""\n"mode" = 2\n'
    assert line_of_key(text, ["hooks", "a", "mode"]) == 8
    assert line_of_key(text, ["hooks", "a", "absent"]) == 4
