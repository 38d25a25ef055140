import re

from hypothesis import given, settings
from hypothesis import strategies as st

from hubbound.artifact.globs import Glob

MEANINGS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]", "[!a]": "[^/a]"}
TOKENS = st.sampled_from([*MEANINGS, "[ab]", "a", "b", "/"])


@settings(max_examples=100)
@given(st.lists(TOKENS, max_size=5).map("".join), st.lists(st.text("ab/", max_size=5)))
def test_a_glob_matches_what_its_regular_expression_does(pattern, paths):
    regex = re.sub(r"\*\*/?|\[!a\]|[*?]", lambda token: MEANINGS[token[0]], pattern)
    glob = Glob(pattern)
    for path in paths:
        assert glob.matches(path) == bool(re.fullmatch(regex, path))
        assert glob.literal in path or not glob.matches(path)
