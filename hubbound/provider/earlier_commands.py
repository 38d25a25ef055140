"""The commands that HubBound 0.1.0 and 0.2.0 registered. They are still ours, and no drift."""

from hubbound.provider.windows import Code, StorePath, powershell_call, powershell_text

DIRECT = """sh -c '[ ! -f "$0" ] || . "$0"'"""
SEARCH = (
    """sh -c 'cd -P -- "$0" || exit 0; d=$PWD f=; while :; do """
    """[ ! -f "$d/$1" ] || { [ -n "$f" ] && [ ! -e "$d/.git" ]; } || f=$d/$1; """
    """[ ! -e "$d/.git" ] && d=${d%/*} && [ -O "$d" ] || break; done; """
    """[ -z "$f" ] || exec sh "$f" "$2" "$3"'"""
)
LAUNCHER = "run.cmd"
_OWNER = "[Security.AccessControl.DirectorySecurity]::new($d,'Owner').GetOwner($me.User.GetType())"


def windows_code(route: StorePath, words: str, is_piped: bool, _notice: str) -> Code:
    """What 0.2.0 wrote for cmd and for PowerShell."""
    return Code(_cmd(route, words), _powershell(route, words, is_piped))


def _cmd(route: StorePath, words: str) -> str:
    store = route.store.replace("/", "\\")
    if not route.variable and not route.is_absolute:
        return f"(if exist {store}\\{LAUNCHER} {store}\\{LAUNCHER} {words})&exit 0"
    if route.variable:
        store = f"%{route.variable}:&=^&%\\{store}"
    return f"2>nul pushd {store}||exit 0&(if exist {LAUNCHER} .\\{LAUNCHER} {words})&exit 0"


def _powershell(route: StorePath, words: str, is_piped: bool) -> str:
    if route.from_top:
        return _walk(route, powershell_call("$f", words, is_piped))
    if not route.variable:
        file = f"{route.store}/{LAUNCHER}"
        if route.is_absolute:
            file = powershell_text(file)
        return f"if(Test-Path {file}){{{powershell_call(file, words, is_piped)}}};exit"
    root = f"${{env:{route.variable}}}"
    launcher = powershell_text(f"/{route.store}/{LAUNCHER}")
    test = f"Test-Path -LiteralPath(${{local:f}}={root}+{launcher})"
    return f"if({root} -and({test})){{{powershell_call('${local:f}', words, is_piped)}}};exit"


def _walk(route: StorePath, call: str) -> str:
    start = "$PWD.ProviderPath"
    if route.variable:
        start = f"${{env:{route.variable}}}"
    launcher = powershell_text(f"/{route.from_top}/{LAUNCHER}")
    return (
        f"$me=[Security.Principal.WindowsIdentity]::GetCurrent();$f=$null;$d={start};"
        f"if($d){{do{{$g=Test-Path -LiteralPath($d+'/.git');$r=$d+{launcher};"
        "if(($g -or !$f)-and(Test-Path -LiteralPath $r)){$f=$r};$d=Split-Path $d}"
        f"while(!$g -and $d -and {_OWNER} -in $me.User,$me.Owner)}};"
        f"if($f){{{call}}};exit"
    )
