"""The shell parser expands braces as bash does. Every word is only ever printed."""

import random
import subprocess

import pytest

from hubbound.runtime.shell.calls import Site
from hubbound.runtime.shell.walk import calls_in

WORDS = [
    *("x{a}{b,c}", "{a}b,c}", "{a}{b,c},d}", "{a,{b,c}}", "a{b,c}{d}{e,f}", "{}{a,b}", "{},a}"),
    *("{a..e}", "{3..1}", "{08..11}", "{-1..1}", "{1..9..4}", "{a..3}", "{1..}", "x{,}y"),
    *('{"a b",c}', "{'a,b'}", "{a,'}'}", "\\{a,b}", "{a\\,b}", "{$V,b}/c", '"{a,b}"', "{a,b"),
]


def random_words():
    chance = random.Random(23)
    atoms = [*"{{{}}},,,ab/", "'q'", '","', "{1..3}", '"$V"']
    return ["".join(chance.choices(atoms, k=chance.randint(2, 9))) for _ in range(3000)]


def arguments_of(word):
    call = calls_in(f"V=v; show {word}", "sh", Site("/p"), "/p")[-1]
    return [argument for argument in call.args if argument]


@pytest.mark.parametrize("words", [WORDS, random_words()], ids=["chosen", "random"])
def test_a_word_gives_the_arguments_that_bash_gives(words):
    script = "V=v\n" + "".join(f"printf '%s|' {word}; echo\n" for word in words)
    done = subprocess.run(["bash"], input=script, capture_output=True, text=True, check=True)
    printed = [list(filter(None, line.split("|"))) for line in done.stdout.splitlines()]
    wrong = {
        word: (arguments_of(word), expected)
        for word, expected in zip(words, printed, strict=True)
        if arguments_of(word) != expected
    }
    assert wrong == {}


def test_a_long_alternative_hides_no_later_one():
    assert arguments_of("{" + "{a,b}" * 20 + ",/etc}")[-1] == "/etc"
    assert arguments_of("{{1..99999999999999999999},/etc}")[-1] == "/etc"


def test_a_word_with_too_many_open_braces_is_not_judged():
    with pytest.raises(RecursionError, match="too many braces"):
        arguments_of("{" * 100_000)
