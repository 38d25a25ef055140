"""Whether JavaScript or Go compiles a matcher. Python's own dialect differs too much to ask it.

Both functions take the empty text and `*`, which the agents read as "every tool".
"""

import re

_REPEAT = r"(?P<repeat>(?:[*+?]|\{(?P<least>\d{1,9})(?:,(?P<most>\d{0,9}))?\})\??)"
# A backslash or a bracket that none of these takes is unclosed.
_REST = rf"{_REPEAT}|(?P<close>\))|(?P<unclosed>[\\\[])|."
# They are compiled when first used: most configs have no matcher to check.
_JS = (
    r"(?s)(?P<edge>[|^$]|\\[bB])|\\.|\[\^?+(?P<members>(?:\\.|[^\]\\]|(?!))*+)\]"
    rf"|(?P<open>\((?:\?(?:[=!]|<[=!]|<(?!\d)[\w$]++>|[ims]*+(?:-[ims]*+)?:))?)|{_REST}"
)
_GO = (
    r"(?as)(?P<edge>\||\(\?[imsU-]++\))|\\Q.*?(?:\\E|\Z)|\\[pPx]\{\^?\w++\}|\\[0-7]{2}|\\[\W_]"
    r"|\\[0aftnrvxpPAbBzdDsSwW]|\[\^?+(?P<members>\]?+(?:\[:\^?\w++:\]|\\.|[^\]\\]|(?!))*+)\]"
    rf"|(?P<open>\((?:\?(?:P?<\w++>|[imsU-]*+:))?)|{_REST}"
)
_MEMBER = r"(?s)(\\[xu][0-9a-fA-F{}]++|\\.|.)(?:-(\\.|.))?"
_GO_MOST_REPEATS = 1000
_LOOKBEHINDS = ("(?<=", "(?<!")


def is_js_regex(text: str) -> bool:
    """Whether `new RegExp(text)` succeeds."""
    return text == "*" or _is_well_formed(text, _JS, float("inf"))


def is_go_regex(text: str) -> bool:
    """Whether Go's `regexp` compiles the text, less the space around it."""
    text = text.strip()
    return text == "*" or _is_well_formed(text, _GO, _GO_MOST_REPEATS)


def _is_well_formed(text: str, tokens: str, most_repeats: float) -> bool:
    groups: list[str] = []
    can_repeat = False
    for token in re.finditer(tokens, text):
        if token["unclosed"] or _has_backward_range(token["members"] or ""):
            return False
        if token["repeat"]:
            least = int(token["least"] or 0)
            most = int(token["most"] or least)
            if not can_repeat or not least <= most <= most_repeats:
                return False
        can_repeat = not (token["repeat"] or token["edge"] or token["open"])
        if token["open"]:
            groups.append(token["open"])
        elif token["close"] and not groups:
            return False
        elif token["close"]:
            can_repeat = groups.pop() not in _LOOKBEHINDS
    return not groups


def _has_backward_range(members: str) -> bool:
    ranges = re.findall(_MEMBER, members)
    return any(len(low) == len(high) == 1 and low > high for low, high in ranges)
