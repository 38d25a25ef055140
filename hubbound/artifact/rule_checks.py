"""What a rule must satisfy beyond its shape."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from hubbound.artifact.checks import Flaw, regex_problem
from hubbound.artifact.rule import ACTIONS, GLOB_KEYS, Rule
from hubbound.artifact.rule_examples import condition_for, failing_examples
from hubbound.errors import Problem
from hubbound.runtime.contract import BEFORE_A_CALL, GATES, STOP_TRIGGERS, TOOL_TRIGGERS
from hubbound.runtime.rules.lines import FILES, unquoted
from hubbound.runtime.shell import sh
from hubbound.runtime.shell.syntax import BARE, SCRIPT, Command

#: The triggers that each key is for, where it is not for all.
_TRIGGERS_OF = {
    **dict.fromkeys(("command", "paths", "tools", "content"), TOOL_TRIGGERS),
    **dict.fromkeys(("changed", "unchanged", "max_rounds"), STOP_TRIGGERS),
    "exists": BEFORE_A_CALL,
    "prompt": ("prompt_submit",),
    "ask": GATES,
}
_PROGRAMS = "npm|pnpm|yarn|bun|pip|uv|git|gh|docker|kubectl|terraform|cargo|make"
#: What is wrong with a pattern in which each of these is found.
_BAD_PATTERNS = {
    r"&&|;|(?:^|\s)[|&<>]+(?:\s|$)": "a pattern is for one command, without &&, ; or a pipe",
    r"""["']""": "a pattern has no quotes, since those of the command are taken off",
    r"\\[sbwd.]|\.\*-|^\s*\^|[()\[\]]|\w\$(?:\s|$)": "a pattern is no regular expression",
    r"\|\||\|(?:\s|$)|(?:^|\s)!?\|": "a | needs a word on each side, without a space",
    rf"\s\S*\|(?:{_PROGRAMS})\s+\w": "| joins single words, so make a list of the two commands",
    r"^\s*(?:[-!$]|\.\.\.|\w+=)": "a pattern starts with a program's name",
    r"\s\$(?:\s+[-!]\S*)*\s+[^-!\s]": "no operand can follow $",
    r"\s\.\.\.(?:\s+[-!]\S*)*\s*$|\s!(?:\s|$)": "... and ! need a word after them",
}
_BAD_GLOBS = {
    r"^!?$|\[[^\]]*$|\{[^}]*$": "it is empty, or a bracket is not closed",
    r"^!?\^|\w\$$|\(.*\|.*\)": "a glob is no regular expression",
    r",\s|[,\s]\*\.": "several globs go into a list",
    r"^!?\$\{?HOME": "the home folder is ~",
    r"^!?\.(?:py|[jt]sx?|json|md|go|rs|rb|java|sql|sh|css|html|ya?ml)$": "an ending needs * first",
}
#: The programs whose text is known from a command line.
_WRITING = r"(?i)^\S*(?:\*|\b(?:cat|echo|printf|tee|sponge|out-file|set-content|add-content)\b)"
_ESCAPE_OR_CLASS = r"(?s)\\.|\[\^?\]?(?:\\.|[^\]\\])*\]"


def rule_problems(
    rules: Mapping[str, Rule], file: str, files: Collection[str] = ()
) -> Iterator[Problem]:
    """The rules that could never do what they say. Examples are tried only on a sound one."""
    for name, rule in rules.items():
        flaws = [
            *_action_flaws(rule),
            *(list(_trigger_flaws(rule)) or _contradictions(rule)),
            *_pattern_flaws(rule),
            *_expression_flaws(rule),
            *_glob_flaws(rule),
            *_line_flaws(rule, files),
        ]
        for flaw in flaws or _example_flaws(rule):
            yield Problem(file, f"rules.{name}.{flaw.key}".rstrip("."), flaw.message, flaw.fix)


def _action_flaws(rule: Rule) -> Iterator[Flaw]:
    if not rule.actions:
        yield Flaw("", "it has no action", f"add one of {', '.join(ACTIONS)}.")
    for extra in rule.actions[1:]:
        message = f"a rule has one action, and this one also has {rule.actions[0]}"
        yield Flaw(extra, message, "make two rules of it.")


def _trigger_flaws(rule: Rule) -> Iterator[Flaw]:
    for key, triggers in _TRIGGERS_OF.items():
        if getattr(rule, key) not in (None, []) and rule.on not in triggers:
            message = f"a rule on {rule.on} never has this"
            first = "use changed" if key == "paths" and rule.on in STOP_TRIGGERS else "remove it"
            yield Flaw(key, message, f"{first}, or set `on` to {' or '.join(triggers)}.")


def _contradictions(rule: Rule) -> Iterator[Flaw]:
    if rule.exists is not None and not rule.paths:
        yield Flaw("exists", "it says nothing without paths", "add paths.")
    if rule.command and "shell" not in rule.kinds:
        yield Flaw("tools", "only a shell call has a command", "remove tools, or add shell.")
    if rule.content and not {"write", "shell"}.intersection(rule.kinds):
        yield Flaw("tools", "only a write has content", "remove tools, or add write.")
    if rule.paths and {"fetch", "subagent"}.issuperset(rule.kinds):
        yield Flaw("tools", "such a call has no paths", "remove one of the two keys.")
    if (
        rule.content
        and rule.command
        and not any(re.search(_WRITING, each) for each in rule.command)
    ):
        message = "it is about the text that goes into a file, and this command shows none"
        yield Flaw(
            "content", message, 'put the word into the pattern, as in "git commit -m=*WIP*".'
        )
    is_after = rule.on not in BEFORE_A_CALL and not rule.tools
    if is_after and rule.command and (rule.paths or rule.content):
        message = "after a call, a command does not count as changing files"
        yield Flaw("command", message, 'add tools = "shell" for the files that it names.')


def _pattern_flaws(rule: Rule) -> Iterator[Flaw]:
    for pattern in rule.command:
        causes = [why for sign, why in _BAD_PATTERNS.items() if re.search(sign, pattern)]
        for why in causes[:1]:
            fix = 'write a program and its words, as in "git push -f|--force", or a list of such.'
            yield Flaw("command", f"{pattern[:200]!r} is a bad pattern: {why}", fix)


def _expression_flaws(rule: Rule) -> Iterator[Flaw]:
    for key in ("content", "prompt"):
        for expression in getattr(rule, key):
            if why := regex_problem(expression):
                yield Flaw(key, why, "correct it. In TOML, put it in 'single quotes'.")
            elif re.search(r"\[:[a-z]+:\]\]", expression):
                yield Flaw(
                    key, "Python knows no classes such as [:space:]", "write \\s, \\d or \\w."
                )
            elif "\b" in expression:
                yield Flaw(key, "TOML has read \\b as a backspace", "put it in 'single quotes'.")
            elif re.search(r"\(\?>|[*+?}]\+", re.sub(_ESCAPE_OR_CLASS, "x", expression)):
                message = "a teammate's Python may not know atomic groups or possessive repeats"
                yield Flaw(key, message, "write it without them.")


def _glob_flaws(rule: Rule) -> Iterator[Flaw]:
    for key in GLOB_KEYS:
        for glob in getattr(rule, key):
            causes = [why for sign, why in _BAD_GLOBS.items() if re.search(sign, glob)]
            for why in causes[:1]:
                fix = 'write it as in "src/**", "*.{js,ts}" or ["*.py", "!vendor/**"].'
                yield Flaw(key, f"{glob[:200]!r} is a bad glob: {why}", fix)


def _line_flaws(rule: Rule, files: Collection[str]) -> Iterator[Flaw]:
    key = "run" if rule.run else "say_output"
    for line in map(unquoted, rule.lines):
        if re.search(r"(?<!\$)\{(?:file|paths?|filenames?|staged_files)\}", line):
            yield Flaw(key, f"the only placeholder is {FILES}", f"write {FILES}.")
        for path in re.findall(r'HUBBOUND_HOOK_DIR\}?"?/([\w./-]*\w)', line):
            if not any(f"{each}/".startswith(path) for each in files):
                yield Flaw(key, f"{path} is not shipped", "list it in the files of a manifest.")
        if FILES not in line:
            continue
        if not (rule.paths or rule.content or rule.changed or rule.tools == ["write"]):
            yield Flaw(key, f"this rule has no files for {FILES}", "add paths or changed.")
        try:
            arguments = _count_as_arguments(sh.parse(line))
        except RecursionError:
            arguments = 0
        if arguments != line.count(FILES):
            message = f"{FILES} must be a word of its own, or a file's name would become text"
            yield Flaw(key, message, "take it out of the quotes, the longer word or the eval.")


def _count_as_arguments(script: list[Command]) -> int:
    count = 0
    for command in script:
        count += _count_as_arguments(command.body)
        for word in command.words:
            count += _is_files(word) and "eval" not in command.spelt
            count += sum(_count_as_arguments(inner) for kind, inner in word if kind == SCRIPT)
    return count


def _is_files(word: list[tuple[str, Any]]) -> bool:
    return all(kind == BARE for kind, _ in word) and "".join(text for _, text in word) == FILES


def _example_flaws(rule: Rule) -> Iterator[Flaw]:
    if rule.examples is None:
        return
    condition = condition_for(rule)
    if not condition:
        yield Flaw("examples", "the rule has no condition for them", "remove them.")
        return
    for key, example, why in failing_examples(rule):
        message = f"its {condition} {why} {example[:200]!r}"
        yield Flaw(f"examples.{key}", message, f"correct {condition}, or the example.")
