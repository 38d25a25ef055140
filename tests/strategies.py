"""JSON as people write it, for Hypothesis."""

import json

from hypothesis import strategies as st

_texts = st.sampled_from(["", "a", "b", "é", "//", "/* x */", 'q"', "\\", ",]", "{", "\u2028"])
_scalars = st.none() | st.booleans() | st.integers(-(10**20), 10**20) | _texts
values = st.recursive(
    _scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_texts, inner, max_size=3),
    max_leaves=8,
)
containers = st.lists(values, max_size=3) | st.dictionaries(_texts, values, max_size=3)
_GAPS = [
    "",
    "",
    "",
    " ",
    "\t",
    "\n",
    "\n  ",
    "\n\n\t",
    "  \n    ",
    ' // c, "x]\n',
    "/* a,} */",
    " /* two\nlines // */ ",
]


@st.composite
def odd_json(draw, value_strategy):
    def gap():
        return draw(st.sampled_from(_GAPS))

    def write(value):
        if not isinstance(value, dict | list):
            return json.dumps(value)
        if isinstance(value, dict):
            parts = [f"{json.dumps(k)}{gap()}:{gap()}{write(v)}" for k, v in value.items()]
        else:
            parts = [write(item) for item in value]
        inside = ",".join(gap() + part + gap() for part in parts)
        if parts and draw(st.integers(0, 4)) == 0:
            inside += ","
        inside += gap()
        return f"{{{inside}}}" if isinstance(value, dict) else f"[{inside}]"

    text = draw(st.sampled_from(["", "", "\ufeff"])) + gap() + write(draw(value_strategy)) + gap()
    return text.replace("\n", "\r\n") if draw(st.booleans()) else text
