"""The hunks of a diff count from the top of the file, however little of it is compared."""

from hubbound.plan.diff import diff_between
from hubbound.runtime.rules.timelimit import TooSlow


def hunks(old, new):
    _old_name, _new_name, *lines = diff_between({"f": old.encode()}, {"f": new.encode()})
    return lines


def test_a_change_deep_in_a_large_file_has_its_line_numbers():
    old = "".join(f"{number}\n" for number in range(1, 100_001))
    assert hunks(old, old.replace("\n70000\n", "\n@@ -1 +1 @@\n")) == [
        "@@ -69997,7 +69997,7 @@",
        *(" 69997", " 69998", " 69999", "-70000", "+@@ -1 +1 @@", " 70001", " 70002", " 70003"),
    ]


def test_a_missing_last_newline_joins_no_lines():
    assert hunks("one", "two") == ["@@ -1,1 +1,1 @@", "-one", "+two"]
    assert hunks("", "one") == ["@@ -0,0 +1,1 @@", "+one"]
    assert hunks("one", "one\n") == []


def test_where_changes_are_too_hard_to_find_all_lines_are_shown(monkeypatch):
    def give_up(*_, **__):
        raise TooSlow

    monkeypatch.setattr("difflib.unified_diff", give_up)
    assert hunks("a\nb\n", "a\nc\n") == ["@@ -1,2 +1,2 @@", "-a", "-b", "+a", "+c"]
