"""In a system store, take nothing from the user: no switch, no sign, no steering variable."""

from __future__ import annotations

import os

from .contract import WINDOWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .fastjson import Json

# With these, a loader, a shell or an interpreter runs other code than the script's own.
_STEERING_STARTS = (
    *("LD_", "DYLD_", "GLIBC_", "GCONV_", "OPENSSL_", "HUBBOUND_", "XDG_", "GIT_"),
    *("BASH", "ZSH", "PYTHON", "__PYVENV", "PYENV", "CONDA", "VIRTUAL_ENV", "UV_", "PIP_"),
    *("NODE_", "NPM_", "BUN_", "DENO_", "PERL", "RUBY", "GEM_", "BUNDLE", "LUA_", "PHP", "TCL"),
    *("JAVA_", "_JAVA", "JDK_", "DOTNET_", "COMPLUS_", "CORECLR_", "COR_", "PSMODULE", "PY_"),
)
_STEERING_NAMES = (
    *("ENV", "SHELLOPTS", "PS4", "IFS", "CDPATH", "GLOBIGNORE", "FPATH", "POSIXLY_CORRECT"),
    *("AWKPATH", "AWKLIBPATH", "GREP_OPTIONS", "JQ_LIBRARY_PATH", "CLASSPATH", "LOCPATH"),
    *("NLSPATH", "DEVELOPER_DIR", "SDKROOT", "TOOLCHAINS"),
)
# These would otherwise load code from the home folder.
_FIXED = {"PYTHONNOUSERSITE": "1", "PYTHONDONTWRITEBYTECODE": "1", "ZDOTDIR": os.devnull}
if WINDOWS:  # shells are looked for there
    _FIXED.update(PROGRAMFILES="C:\\Program Files", SYSTEMROOT="C:\\Windows")


def clean_environment() -> None:
    """The launcher has fixed PATH already."""
    for name in list(os.environ):
        if name.upper().startswith(_STEERING_STARTS) or name.upper() in _STEERING_NAMES:
            del os.environ[name]
    os.environ.update(_FIXED)


def without_ways_out(table: Json) -> Json:
    """A variable or a state file of the user's could make a real event look like a false one."""
    for event in table["events"].values():
        event["ignore"] = [sign for sign in event["ignore"] if not _reads_a_variable(sign)]
    return {**table, "borrowed": [], "echoes_stop": False}


def _reads_a_variable(sign: Json) -> bool:
    return any(place.startswith("$") for place in (*sign["has"], *sign["lacks"]))
