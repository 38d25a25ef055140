"""A guard that finds its rules when it runs has them copied, or is not called whole."""

import shutil

import pytest

from tests.importing.support import settings
from tests.importing.test_import_losses import HERE, LOOK, SH, assert_guards, imported
from tests.importing.test_true_notes import import_scripts
from tests.sizes import only_in_system

PYTHON = "#!/usr/bin/env python3\nimport glob, importlib, os, pathlib, pkgutil, runpy\n"
NODE = '#!/usr/bin/env node\nconst fs = require("fs"), path = require("path");\n'
OWN = "HERE = pathlib.Path(__file__).resolve().parent\n"
RULE = "import sys\nsys.exit(2 * ('walnut' in sys.stdin.read()))\n"
NODE_RULE = 'process.exit(2 * require("fs").readFileSync(0, "utf8").includes("walnut"));\n'
OTHERS = {"f.py": "", "other.sh": "echo $PPID\n", "other.js": "", "spare/__init__.py": ""}
BESIDE = {"x_rule.py": RULE}
FOLDER = {"checks/one.py": RULE}
PACKAGE = {"checks/__init__.py": "", **FOLDER}
LOADS_ALL = "for m in pkgutil.iter_modules({0}__path__):\n  importlib.import_module({1})\n"


def runs(paths, start=OWN):
    return f"{PYTHON}{start}for p in {paths}:\n  runpy.run_path(str(p))\n"


def loads(name, names='["one"]'):
    return f"{PYTHON}for n in {names}:\n  importlib.import_module({name})\n"


COPIED = {
    "glob": (runs('glob.glob(os.path.join(os.path.dirname(__file__),"*_rule.py"))', ""), BESIDE),
    "listed package": (
        PYTHON + "import checks\n" + LOADS_ALL.format("checks.", '"checks." + m.name'),
        PACKAGE,
    ),
    "built name": (loads('f"checks.{n}"'), PACKAGE),
    "star": (
        f"{PYTHON}from checks import *\n",
        PACKAGE | {"checks/__init__.py": '__all__ = ["one"]'},
    ),
    "shell folder": (
        f'{SH}cd {HERE}\nfor f in rules/*.sh; do . "$f"; done\n',
        {"rules/one.sh": LOOK},
    ),
    "node folder": (
        NODE + 'for (const f of fs.readdirSync(path.join(__dirname,"jr")))'
        'require(path.join(__dirname,"jr",f))',
        {"jr/a.js": NODE_RULE},
    ),
    "glob of a path": (runs('HERE.glob("?_*.py")'), BESIDE),
    "glob in an f-string": (runs('glob.glob(f"{HERE}/*rule*")'), BESIDE),
    "glob in a folder": (runs('(HERE / "checks").glob("*.py")'), FOLDER),
    "glob in a joined folder": (runs('glob.glob(os.path.join(HERE, "checks", "*.py"))'), FOLDER),
    "folder in a variable": (runs('ALL.rglob("*.py")', f'{OWN}ALL = HERE / "checks"\n'), FOLDER),
    "listed folder": (runs('HERE.joinpath("checks").iterdir()'), FOLDER),
    "package without __init__": (loads('"checks.%s" % n'), FOLDER),
    "relative name": (loads('"." + n, "checks"'), PACKAGE),
    "spelled name": (loads('"checks.one"'), PACKAGE),
    "package that lists itself": (
        f"{PYTHON}import checks\n",
        PACKAGE | {"checks/__init__.py": PYTHON + LOADS_ALL.format("", 'f"{__name__}.{m.name}"')},
    ),
    "helper that is handed the folder": (
        f"{PYTHON}{OWN}import loader\nloader.load(HERE)\n",
        BESIDE | {"loader.py": f"{PYTHON}def load(d): runpy.run_path(str(*d.glob('*_rule.py')))"},
    ),
    "glob in a constant": (runs("HERE.glob(RULES)", f'{OWN}RULES = "*_rule.py"\n'), BESIDE),
    "folder from a module": (
        runs('HERE.glob("*_rule.py")', "from paths import HERE\n"),
        BESIDE | {"paths.py": PYTHON + OWN},
    ),
    "folder from a sourced file": (
        f'{SH}. {HERE}/paths.sh\nfor f in "$TOP"/*-rule.sh; do . "$f"; done\n',
        {"x-rule.sh": LOOK, "paths.sh": f"TOP={HERE}\n"},
    ),
    "listed scripts": (f'{SH}. "$(ls {HERE}/*-rule.sh)"\n', {"x-rule.sh": LOOK}),
    "numbered scripts": (f'{SH}for f in {HERE}/[0-9]*.sh; do . "$f"; done\n', {"10-x.sh": LOOK}),
    "scripts of a folder": (
        f'{SH}d={HERE}\nfor f in "$d"/pre.d/*; do "$f" || exit; done\n',
        {"pre.d/10-x": SH + LOOK},
    ),
    "found scripts": (f'{SH}. "$(find {HERE}/rules -name "*.sh")"\n', {"rules/one.sh": LOOK}),
    "node template": (NODE + 'for (n of ["a"]) require(`./jr/${n}.js`)', {"jr/a.js": NODE_RULE}),
}
UNKNOWN = {
    "any module": (loads("n", '["x" + "_rule"]'), BESIDE),
    "module with a suffix": (loads('f"{n}_rule"', '"x"'), BESIDE),
    "loader in a package": (
        f"{PYTHON}import lib.loader\n",
        BESIDE | {"lib/loader.py": loads('f"{n}_rule"', '"x"')},
    ),
    "modules beside it": (
        loads("n", "[m.name for m in pkgutil.iter_modules([HERE]) if 'rule' in m.name]").replace(
            PYTHON, f"{PYTHON}HERE = os.path.dirname(__file__)\n"
        ),
        BESIDE,
    ),
    "any depth": (runs('HERE.rglob("on*.py")'), FOLDER),
    "any folder": (runs('HERE.glob("*/one.py")'), FOLDER),
    "added name": (runs('[os.path.join(HERE, "x_" + "rule.py")]'), BESIDE),
    "name in an f-string": (runs("""[f"{HERE}/{'x'}_rule.py"]"""), BESIDE),
    "node name": (NODE + 'require("./" + "x" + "_rule.js")', {"x_rule.js": NODE_RULE}),
    "found anywhere": (f"{SH}. $(find {HERE} -name 'on*.sh')\n", {"rules/one.sh": LOOK}),
}


def cases(names, in_default_run):
    return [*list(names)[:in_default_run], *only_in_system(*list(names)[in_default_run:])]


@pytest.mark.parametrize("case", cases(COPIED, 5))
def test_a_guard_gets_its_rules_and_nothing_else(world, case):
    script, rules = COPIED[case]
    artifact = imported(world, {"guard": script, **rules, **OTHERS}, ".claude/hooks/guard")
    assert artifact["whole"] and artifact["caveats"] == [], artifact["caveats"]
    assert OTHERS.keys().isdisjoint(artifact["files"])
    shutil.rmtree(world.project / ".claude")
    world.install(artifact["path"], "claude")
    assert_guards(world)


@pytest.mark.parametrize("case", cases(UNKNOWN, 1))
def test_a_guard_whose_rules_cannot_be_known_is_not_whole(world, case):
    script, rules = UNKNOWN[case]
    artifact = imported(world, {"guard": script, **rules}, ".claude/hooks/guard")
    (caveat,) = artifact["caveats"]
    rule = next(iter(rules)).partition("/")[0]
    assert not artifact["whole"] and rule in caveat.partition("may need")[2]


@pytest.mark.parametrize("case", ["built name", *only_in_system("shell folder", "node folder")])
def test_a_rule_that_git_ignores_is_named(world, case):
    script, rules = COPIED[case]
    *_, rule = rules
    ignored = rule.replace("/", "/private_")
    world.write(".gitignore", "private_*\n")
    world.git("init")
    artifact = imported(world, {"guard": script, **rules, ignored: ""}, ".claude/hooks/guard")
    assert artifact["caveats"] == [f"guard computes names of files, and may need {ignored}"]


def test_a_package_in_the_project_root_is_copied_too(world):
    for name, text in {"guard.py": COPIED["built name"][0], **PACKAGE}.items():
        world.write(name, text)
    config = settings(world, PreToolUse=[("", {"command": "python3 guard.py"})])
    (artifact,) = world.json("import", config, "--output", world.root / "out")["artifacts"]
    assert artifact["whole"] and "checks/one.py" in artifact["files"]


def test_a_name_or_a_glob_that_means_other_files_copies_no_neighbour(world):
    scripts = {
        "a.sh": f'cd {HERE}\ncase "$1" in\n  *.py | *.sh) exit 2;;\nesac\n[[ $1 == *.js ]]\n',
        "b.sh": "git diff -- '*.py'; shellcheck *.sh\n",
        "c.sh": f'log={HERE}/c.log\nfind "$CLAUDE_PROJECT_DIR" -name "*.py"\n',
        "d.sh": f"cd {HERE}\nsh /opt/tools/other.sh; ls src/*.js\n",
        "e.py": f'{OWN}print(HERE / "e.log")\nglob.glob("*.py")\nimport_module("json")\n',
        "g.py": f'{OWN}STATE = HERE / "state"\nopen(STATE / name)\n',
        "h.sh": f'state={HERE}/state/now\ncat "$state/$1"\n',
        "i.js": 'readdirSync(join(__dirname, "state"));\n',
    }
    for artifact in import_scripts(world, scripts, OTHERS):
        assert artifact["caveats"] == [] and OTHERS.keys().isdisjoint(artifact["files"]), artifact
