#!/usr/bin/env python3
"""Refuse force pushes, hard resets, and recursive deletes of the root or home folder.

It reads the command line as a shell would. It cannot see inside scripts, aliases or programs.
"""

from __future__ import annotations

import json
import os
import re
import sys
from fnmatch import fnmatchcase

from commandline import ENTER, LEAVE, as_script, commands

SHELLS = {"sh", "bash", "dash", "zsh", "ksh", "ash", "fish", "su"}
KEYWORDS = {"!", "{", "if", "then", "elif", "else", "while", "until", "do"}
# Programs that run the rest of their arguments, each with its options that take a value.
WRAPPERS = {
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir",
    "env": "-u -C --unset --chdir",
    "timeout": "-s -k --signal --kill-after",
    "xargs": "-I -n -P -L -d -a -E -s",
    "nice": "-n --adjustment",
    "ionice": "-c -n",
    "stdbuf": "-i -o -e",
    "time": "-f -o",
    "doas": "-u -C",
    "exec": "-a",
    "flock": "-w -E",
    **dict.fromkeys(("command", "builtin", "nohup", "setsid", "busybox", "caffeinate"), ""),
}
RUNNERS = {"uv", "poetry", "pipenv", "pdm", "bundle", "npm", "pnpm", "yarn"}
GIT_OPTIONS_WITH_VALUE = {"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"}
ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)


class Shell:
    """Follows a script's variables and working folder, to know what its paths mean."""

    def __init__(self, cwd: str, variables: dict[str, str], home: str = "") -> None:
        self.variables = {**variables, "PWD": cwd}
        self.home = home or variables["HOME"]  # the user's, whatever a script sets HOME to

    def danger(self, script: str) -> str:
        """What is dangerous in a script, or nothing."""
        outer: list[dict[str, str]] = []
        for command in commands(script):
            if command is ENTER:
                outer.append(dict(self.variables))
            elif command is LEAVE and outer:
                self.variables = outer.pop()
            elif found := self._check(command.words, command.fed):
                return found
        return ""

    def _check(self, words: list[str], fed: list[str]) -> str:
        # Assignments before a program are for that program alone.
        inner = Shell(self.variables["PWD"], self.variables, self.home)
        words = inner._unwrapped([self._expand(word) for word in words], fed)
        program, arguments = os.path.basename(words[0]) if words else "", words[1:]
        if program in ("", "eval"):
            self.variables = inner.variables
        if program in ("cd", "pushd", "popd"):
            self._change_folder(["-"] if program == "popd" else arguments)
        if program in ("eval", "watch"):
            return self.danger(as_script(" ".join(arguments)))
        if program in SHELLS:
            return inner._elsewhere(shell_scripts(program, arguments) or fed)
        if program == "git":
            return git_danger(arguments) or inner._elsewhere(run_by_git(arguments))
        if program == "rm" and has_option(arguments, "rR", "--recursive"):
            return self._deletion([word for word in arguments if not word.startswith("-")])
        return self._find_danger(arguments) if program == "find" else ""

    def _elsewhere(self, scripts: list[str]) -> str:
        """What is dangerous in scripts that another shell runs."""
        shell = Shell(self.variables["PWD"], self.variables, self.home)
        return next(filter(None, (shell.danger(as_script(script)) for script in scripts)), "")

    def _find_danger(self, arguments: list[str]) -> str:
        unfiltered = r"\S+( -(depth|mindepth \d+|type f))* -(delete|exec rm .*)"
        if re.fullmatch(unfiltered, " ".join(arguments)):
            return self._deletion(arguments[:1])
        starts = [at + 1 for at, word in enumerate(arguments) if word in ("-exec", "-execdir")]
        return self._check(arguments[starts[0] :], []) if starts else ""

    def _change_folder(self, arguments: list[str]) -> None:
        targets = [word for word in arguments if word == "-" or not word.startswith("-")]
        target = targets[0] if targets else self.variables["HOME"]
        target = self.variables.get("OLDPWD", "unknown") if target == "-" else target
        self.variables.update(OLDPWD=self.variables["PWD"], PWD=self._path(target))

    def _unwrapped(self, words: list[str], fed: list[str]) -> list[str]:
        """The command that is left when assignments, keywords and wrappers are taken off."""
        while words:
            name, words = words[0], words[1:]
            assignment, wrapper = ASSIGNMENT.fullmatch(name), os.path.basename(name)
            if assignment:
                self.variables[assignment[1]] = self._expand(assignment[2])
            elif wrapper in RUNNERS and words[:1] in (["run"], ["exec"]):
                words = ["command", *words[1:]]
            elif wrapper in WRAPPERS and [wrapper, *words[:1]] != ["command", "-v"]:
                while words and words[0].startswith("-"):
                    if wrapper == "env" and words[0] == "-S":
                        return ["eval", *words[1:]]
                    words = words[2 if words[0] in WRAPPERS[wrapper].split() else 1 :]
                words = words[1:] if wrapper in ("timeout", "flock") else words
                words = [*words, *" ".join(fed).split()] if wrapper == "xargs" else words
            elif name == "function":
                words = words[1:]
            elif name not in KEYWORDS and name not in ("export", "local", "readonly", "declare"):
                return [name, *words]
        return []

    def _expand(self, word: str) -> str:
        word = re.sub(r"^~(?=/|$)", "$HOME", word)
        word = os.path.expanduser(word) if word.startswith("~") else word
        pattern = r"\$(\w+)|\$\{(\w+)(?::?[-?=][^}]*)?\}"
        return re.sub(pattern, lambda m: self.variables.get(m[1] or m[2], m[0]), word)

    def _path(self, word: str) -> str:
        return "/" + os.path.normpath(os.path.join(self.variables["PWD"], word)).lstrip("/")

    def _deletion(self, targets: list[str]) -> str:
        home = self._path(self.home)
        for target in filter(None, targets):
            path = re.sub(r"(/\.?\*+|/\{[*.,]+\})+$", "", self._path(target)) or "/"
            above = "/".join(home.split("/")[: path.count("/") + 1])
            if path == "/" or fnmatchcase(above, path):
                return f"a recursive delete of {'the root' if path == '/' else 'the home'} folder"
        return ""


def shell_scripts(shell: str, arguments: list[str]) -> list[str]:
    """What a shell is told to run with -c."""
    for at, word in enumerate(arguments):
        if re.fullmatch(r"-[a-z]*c[a-z]*|--command", word):
            return arguments[at + 1 :]
        if shell != "su" and word[:1] not in "-+" and not (at and arguments[at - 1].endswith("o")):
            break  # a script's name: the rest is the script's own
    return []


def run_by_git(arguments: list[str]) -> list[str]:
    """The commands given to `submodule foreach` and `rebase --exec`."""
    if "submodule" in arguments and "foreach" in arguments:
        rest = arguments[arguments.index("foreach") + 1 :]
        return [" ".join(word for word in rest if word not in ("--recursive", "--quiet"))]
    pairs = zip(arguments, arguments[1:]) if "rebase" in arguments else zip((), ())
    return [command for option, command in pairs if option in ("-x", "--exec")]


def git_danger(arguments: list[str]) -> str:
    """What is dangerous in the arguments of git, or nothing."""
    while arguments and arguments[0].startswith("-"):
        arguments = arguments[2 if arguments[0] in GIT_OPTIONS_WITH_VALUE else 1 :]
    action, rest = arguments[0] if arguments else "", arguments[1:]
    if action == "push":
        rest = [w for before, w in zip(["", *rest], rest) if before not in ("-o", "--push-option")]
        forces = has_option(rest, "f", "--force-with-lease") or has_option(rest, "", "--mirror")
        if forces or any(word.startswith("+") for word in rest):
            return "a force push"
    return "a hard reset" if action == "reset" and has_option(rest, "", "--hard") else ""


def has_option(arguments: list[str], letters: str, long: str) -> bool:
    """Whether an option is given before `--`: in a cluster, in full, or abbreviated."""
    for word in arguments[: (*arguments, "--").index("--")]:
        if word.startswith("--"):
            if long.startswith(word.partition("=")[0]):
                return True
        elif re.fullmatch(r"-\w+", word) and set(letters) & set(word.partition("o")[0]):
            return True
    return False


def main() -> int:
    """A crash blocks too, since the manifest says `on_error: block`."""
    event = json.load(sys.stdin)
    shell = Shell(event["cwd"], {"HOME": os.path.expanduser("~")})
    danger = shell.danger(event["tool_input"]["command"])
    if danger:
        print(f"Blocked {danger}. If it is really needed, ask the user to run it.", file=sys.stderr)
    return 2 if danger else 0


if __name__ == "__main__":
    sys.exit(main())
