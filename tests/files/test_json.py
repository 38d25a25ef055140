import json

import json5
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from hubbound.errors import HubBoundError
from hubbound.files import jsonedit
from hubbound.files.jsontext import Document
from tests.sizes import sizes
from tests.strategies import containers, odd_json

ENTRY = {"hooks": [{"command": "ours // not a comment", "timeout": 60}]}


def paths_of(value, path=()):
    if isinstance(value, dict | list):
        yield path
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from paths_of(value[key], (*path, key))


def at(value, path):
    for key in path:
        value = value[key]
    return value


def is_subsequence(short, long):
    rest = iter(long)
    return all(character in rest for character in short)


@pytest.mark.parametrize("examples", sizes(60, 300))
def test_an_edit_adds_only_our_entry_and_undoing_it_restores_the_bytes(examples):
    @settings(max_examples=examples)
    @given(odd_json(containers), st.data())
    def holds(text, data):
        document, expected = Document(text, "file"), json5.loads(text.lstrip("\ufeff"))
        assert document.value == expected
        path = data.draw(st.sampled_from(list(paths_of(expected))))
        container, span = at(expected, path), document.find(path)
        key = "ours" if isinstance(container, dict) else None

        edited = jsonedit.append(document, path, ENTRY, key)

        if key:
            container[key] = ENTRY
        else:
            container.append(ENTRY)
        assert json5.loads(edited.text.lstrip("\ufeff")) == expected
        undone = jsonedit.remove(edited, (*path, key or len(container) - 1))
        if jsonedit.is_blank(document, span):  # its old spacing is what a mark remembers
            undone = jsonedit.replace(undone, path, jsonedit.source_of(document, span))
        else:
            assert is_subsequence(text, edited.text)
        assert undone.text == text

    holds()


@pytest.mark.parametrize("examples", sizes(60, 300))
def test_removing_any_entry_keeps_the_others_and_every_comment(examples):
    @settings(max_examples=examples)
    @given(odd_json(containers), st.data())
    def holds(text, data):
        document, expected = Document(text, "file"), json5.loads(text.lstrip("\ufeff"))
        entries = [
            (*p, c.key) for p in paths_of(expected) for c in document.children(document.find(p))
        ]
        assume(entries)
        path = data.draw(st.sampled_from(entries))
        edited = jsonedit.remove(document, path)
        del at(expected, path[:-1])[path[-1]]
        assert json5.loads(edited.text.lstrip("\ufeff")) == expected
        assert edited.comments(0, len(edited.text)) == document.comments(0, len(text))

    holds()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{\r\n\t"a": 1 // one\r\n}', '{\r\n\t"a": 1, // one\r\n\t"b": [\r\n\t\t2\r\n\t]\r\n}'),
        ('{"a": 1}', '{"a": 1, "b": [2]}'),
        ('{\n    "a": 1,\n}\n', '{\n    "a": 1,\n    "b": [\n        2\n    ],\n}\n'),
        ("{}", '{\n  "b": [\n    2\n  ]\n}'),
    ],
)
def test_added_lines_follow_the_style_of_the_file(before, after):
    assert jsonedit.append(Document(before, "file"), (), [2], "b").text == after


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"a": 1\n"b": 2}', "line 3: not valid JSON"),
        ('{"a": 1}\n}', "line 2: more text"),
        ("{\n/* open", "line 2: this comment is never closed"),
        ("{} /*/", "never closed"),
        ("[,]", "a comma with nothing before it"),
        ("[1,,]", "not valid JSON"),
        ('{"NaN": 1,\n"a": NaN}', "line 2: NaN is not JSON"),
        ('{\n<<<<<<< HEAD\n"a": 1\n=======\n>>>>>>> other\n}', "line 2: unresolved merge conflict"),
        ("[" * 201 + "]" * 201, "nested more than 200"),
        ('"' * 100_001, "more text"),
    ],
    ids=range(10),
)
def test_bad_json_is_refused_with_its_line_and_cause(text, message):
    with pytest.raises(HubBoundError, match=message):
        Document(text, "file")


def test_nesting_up_to_the_limit_and_huge_numbers_are_read():
    assert json.dumps(Document("[" * 200 + "]" * 200, "file").value).count("[") == 200
    assert Document(f'{{"a": {"9" * 5000}, "b": 2}}', "file").get(("b",)) == 2


@pytest.mark.parametrize(
    "text", ['{\n"b":{ // a lone CR ends this\r} ,}', '{\n"url": "a://b" /* c */ }']
)
def test_a_line_that_only_looks_like_it_ends_in_a_comment_is_restored(text):
    edited = jsonedit.append(Document(text, "file"), (), ENTRY, "ours")
    assert jsonedit.remove(edited, ("ours",)).text == text
