"""Find the files that a script sources or imports, by reading it: sh, Python and Node."""

import ast
import io
import posixpath
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from hubbound.files.text import first_line
from hubbound.runtime.shebang import SHELLS, language

ALLOW_MARK = "hubbound: allow-missing"
_LANGUAGES = {
    ".sh": "sh",
    ".bash": "sh",
    ".py": "python",
    ".js": "node",
    ".cjs": "node",
    ".mjs": "node",
}
_SOURCED = r"(?:^|[;&|({]|\bthen|\bdo|\belse)\s*(?:\.|source)\s+((?:\$\([^\n]*\)|[^\s;&|])+)"
_SHELL_PATH = r"(\$\(.*\)|`.*`|\$\{[^}]*\}|\$\w+|\.)/([\w./ -]+)"
_NODE_IMPORT = r"""(?:\brequire\s*+\(|\bimport\s*+\(?|\bfrom)\s*+['"](\.\.?/[^'"]*)['"]"""
_NODE_JOINED = r"""\bjoin\(\s*__dirname\s*((?:,\s*['"][^'"]+['"]\s*)+)\)"""
_NODE_PACKAGE = (
    r"""(?:\brequire\s*+\(|\bimport\s*+\(?|\bfrom)\s*+['"]"""
    r"""((?:@[\w.-]++/)?\w[\w.-]*+)[/'"]"""
)
_NODE_OWN = {
    *("assert", "async_hooks", "buffer", "child_process", "cluster", "console", "constants"),
    *("crypto", "dgram", "diagnostics_channel", "dns", "domain", "events", "fs", "http", "http2"),
    *("https", "inspector", "module", "net", "os", "path", "perf_hooks", "process", "punycode"),
    *("querystring", "readline", "repl", "stream", "string_decoder", "timers", "tls", "tty"),
    *("url", "util", "v8", "vm", "wasi", "worker_threads", "zlib"),
}
_NODE_ENDINGS = ("", ".js", ".cjs", ".mjs", ".json", "/index.js")
# A longer line is generated code.
_LONGEST_LINE = 1000
# A syntax tree takes hundreds of times the room of its source.
_LARGEST_PARSED = 200_000
# Each use has candidates in each root, so their number multiplies the work.
MAX_ROOTS = 20


class Use(NamedTuple):
    """A line that needs one of some files, given relative to the script's top folder."""

    line: int
    candidates: list[str]
    #: False when the line may just as well mean an installed package or a file of the project.
    certain: bool
    module: str = ""
    #: The import does not start its line, or runs on. Released artifacts lack such helpers.
    is_advisory: bool = False
    #: The npm package that it imports.
    package: str = ""


def uses(path: str, data: bytes, roots: tuple[str, ...] = ()) -> Iterator[Use]:
    """What a script loads. Python also looks for modules in `roots`."""
    program = language(first_line(data))
    kind = "sh" if program in SHELLS else program.rstrip("0123456789.")
    kind = kind or _LANGUAGES.get(posixpath.splitext(path)[1], "")
    reader = {"sh": _shell, "python": _python, "node": _node}.get(kind)
    if reader is None:
        return
    folders = list(dict.fromkeys([posixpath.dirname(path), *roots[:MAX_ROOTS]]))
    for use in reader(data.decode("utf-8-sig", "replace"), folders):
        yield use._replace(candidates=list(map(posixpath.normpath, use.candidates)))


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that may load something, with their numbers."""
    for number, line in enumerate(io.StringIO(text), start=1):
        is_comment = line.lstrip().startswith(("#", "//"))
        if len(line) <= _LONGEST_LINE and ALLOW_MARK not in line and not is_comment:
            yield number, line


def _shell(text: str, roots: list[str]) -> Iterator[Use]:
    for number, line in _lines(text):
        if ". " in line or ".\t" in line or "source" in line:
            for word in re.findall(_SOURCED, line):
                yield from _sourced(word, line, number, roots)


def _sourced(word: str, line: str, number: int, roots: list[str]) -> Iterator[Use]:
    base = "."
    name = word.replace('"', "").replace("'", "")
    if match := re.fullmatch(_SHELL_PATH, name):
        base, name = match.groups()
    if "$" in name or name.startswith(("/", "~")) or re.search("HOME|PROJECT_DIR|DATA_DIR", base):
        return
    is_optional = re.search(r"-[fer] ", line) is not None
    if "HUBBOUND_HOOK_DIR" in base or "PLUGIN_ROOT" in base:
        yield Use(number, [name], not is_optional)
        return
    is_beside = re.search(r"\$\{?0|BASH_SOURCE", base) is not None
    yield Use(number, [posixpath.join(root, name) for root in roots], is_beside and not is_optional)


def _python(text: str, roots: list[str]) -> Iterator[Use]:
    lines = {number: line for number, line in _lines(text) if "import" in line}
    for node in _imports(text, lines):
        if node.lineno not in lines:
            continue
        line = lines[node.lineno]
        is_inline = node.col_offset > len(line) - len(line.lstrip())
        for use in _imported(node, roots):
            is_advisory = is_inline or use.line != node.lineno
            yield use._replace(is_advisory=is_advisory)


def _imports(text: str, lines: dict[int, str]) -> list[ast.Import | ast.ImportFrom]:
    """A script's import statements. One that is large, or for a newer Python, is read by line."""
    trees = []
    if lines and len(text) <= _LARGEST_PARSED and (whole := _parsed(text)):
        trees.append(whole)
    else:
        for number, line in lines.items():
            statement = re.sub(r"\(.*", "*", line.strip())
            if statement.startswith(("import", "from")) and (tree := _parsed(statement)):
                trees.append(ast.increment_lineno(tree, number - 1))
    nodes = [node for tree in trees for node in ast.walk(tree)]
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    return sorted(imports, key=lambda node: node.lineno)


def _parsed(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _imported(node: ast.Import | ast.ImportFrom, roots: list[str]) -> Iterator[Use]:
    if isinstance(node, ast.Import):
        for alias in node.names:
            yield Use(alias.lineno, _files_of(alias.name, roots), False, _top(alias.name))
        return
    package = node.module or ""
    if node.level:
        roots = [posixpath.join(roots[0], "../" * (node.level - 1))]
    if package and node.level:
        yield Use(node.lineno, _files_of(package, roots), True)
    elif package:
        yield Use(node.lineno, _files_of(package, roots), False, _top(package))
    for alias in node.names:
        if alias.name != "*":
            yield Use(alias.lineno, _files_of(f"{package}.{alias.name}", roots), False)


def _top(module: str) -> str:
    return module.partition(".")[0]


def _files_of(module: str, roots: list[str]) -> list[str]:
    stems = [posixpath.join(root, *module.split(".")) for root in roots]
    return [stem + ending for stem in stems for ending in (".py", "/__init__.py")]


def _node(text: str, roots: list[str]) -> Iterator[Use]:
    for number, line in _lines(text):
        if line.lstrip().startswith(("*", "/*")):
            continue
        for name in re.findall(_NODE_IMPORT, line):
            stem = posixpath.join(roots[0], name)
            yield Use(number, [stem + ending for ending in _NODE_ENDINGS], True)
        for package in re.findall(_NODE_PACKAGE, line):
            if package not in _NODE_OWN:
                yield Use(number, [], False, package=package)
        for arguments in re.findall(_NODE_JOINED, line):
            parts = re.findall(r"""['"]([^'"]+)['"]""", arguments)
            yield Use(number, [posixpath.join(roots[0], *parts)], False)
