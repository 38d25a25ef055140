#!/bin/sh
# Installs what the slower checks need into a cache: fetch-tools.sh agents | newest | system | peers | node | actionlint
set -eu
cd "$(dirname "$0")/.."
cache=${XDG_CACHE_HOME:-$HOME/.cache}/hubbound-dev
mkdir -p "$cache"

# conda FOLDER PROGRAM PACKAGE
conda() {
    [ ! -x "$cache/$1/bin/$2" ] || return 0
    command -v micromamba >/dev/null || {
        echo "error: micromamba is needed to install $3." >&2
        echo "hint: install it, or put that program at $cache/$1/bin/$2." >&2
        exit 1
    }
    micromamba create --yes --quiet --prefix "$cache/$1" --channel conda-forge "$3"
}

# from_npm PACKAGE VERSION FOLDER
from_npm() {
    PATH=$cache/node/bin:$PATH npm install --prefix "$3" --ignore-scripts --no-audit --no-fund "$1@$2"
    # Its install script would unpack the program into the real home folder.
    [ "$1" != @xai-official/grok ] || "$cache/node/bin/node" -e 'const [, packed, program] = process.argv
        fs.writeFileSync(program, zlib.brotliDecompressSync(fs.readFileSync(packed)), { mode: 0o755 })' \
        "$3/node_modules/$1-$platform/bin/grok.br" "$3/grok"
}

# from_pypi PACKAGE VERSION FOLDER: with uv, since pip takes over nine minutes to resolve OpenHands.
from_pypi() {
    .venv/bin/uv venv --quiet --clear --python "$cache/python-agents/bin/python3" "$3"
    .venv/bin/uv pip install --quiet --python "$3/bin/python" "$1==$2"
}

# release NAME REGISTRY PACKAGE VERSION
release() {
    folder=$cache/agents/$1-${4:?found no version of $1}
    [ ! -e "$folder/ready" ] || return 0
    "from_$2" "$3" "$4" "$folder"
    touch "$folder/ready"
}

# evidence NAME KEY
evidence() {
    sed -n "/^\[evidence\]/,/^\[/s/^$2 = \"\([^\"]*\)\".*/\1/p" "adapters/$1.toml"
}

# tested NAME REGISTRY PACKAGE: the adapter's version, and its floor if that is said to be run.
tested() {
    release "$@" "$(evidence "$1" version)"
    [ "$(evidence "$1" floor_level)" != run ] || release "$@" "$(evidence "$1" floor)"
}

# link_newest NAME REGISTRY PACKAGE
link_newest() {
    rm -f "$cache/agents/$1-newest"
    case $2 in
    npm) version=$(PATH=$cache/node/bin:$PATH npm view "$3" version) ;;
    pypi) version=$(.venv/bin/pip index versions --ignore-requires-python "$3" | sed -n '1s/.*(\(.*\))/\1/p') ;;
    esac
    release "$@" "$version" >/dev/null
    ln -s "$1-$version" "$cache/agents/$1-newest"
    echo "$1 $version (its adapter has $(evidence "$1" version))"
}

# newest NAME REGISTRY PACKAGE: goes on after a failure.
newest() {
    # A job of its own, since `set -e` does not hold to the left of `||`.
    link_newest "$@" &
    wait $! || {
        echo "error: the newest release of $1 could not be installed." >&2
        status=1
    }
}

# each_agent FUNCTION
each_agent() {
    conda node node nodejs=24
    conda python-agents python3 python=3.12
    status=0
    {
        "$1" hermes pypi hermes-agent
        "$1" openhands pypi openhands
        "$1" vibe pypi mistral-vibe
        exit "$status"
    } &
    pythons=$!
    platform=linux-$("$cache/node/bin/node" -p process.arch)
    "$1" claude npm @anthropic-ai/claude-code
    "$1" codex npm @openai/codex
    "$1" gemini npm @google/gemini-cli
    "$1" copilot npm @github/copilot
    "$1" qwen npm @qwen-code/qwen-code
    "$1" cursor npm @cursor/sdk
    "$1" cline npm "@cline/cli-$platform"
    "$1" droid npm "@factory/cli-$platform"
    "$1" goose npm "@aaif/goose-binary-$platform"
    "$1" grok npm @xai-official/grok
    "$1" kilo npm "@kilocode/cli-$platform"
    "$1" kimi npm @moonshot-ai/kimi-code
    "$1" opencode npm "opencode-$platform"
    "$1" pi npm @earendil-works/pi-coding-agent
    wait "$pythons"
    return "$status"
}

# program FOLDER REQUIREMENT: a bare environment, so that nothing else slows its Python's start.
program() {
    .venv/bin/python -m venv --without-pip "$cache/$1"
    .venv/bin/pip --python "$cache/$1/bin/python" install --quiet "$2"
}

case ${1-} in
agents)
    each_agent tested
    ;;
newest)
    each_agent newest
    ;;
system)
    conda actionlint actionlint actionlint
    conda python-oldest python3 python=3.8
    conda python-newest python3 python
    conda node node nodejs=24
    [ -x "$cache/linters/node_modules/.bin/prettier" ] ||
        PATH=$cache/node/bin:$PATH npm install --prefix "$cache/linters" --ignore-scripts \
            --no-audit --no-fund prettier@3 eslint@10 eslint9@npm:eslint@9
    ;;
node)
    conda node node nodejs=24
    ;;
actionlint)
    conda actionlint actionlint actionlint
    ;;
peers)
    program apm apm-cli==0.35.0
    program agentseam agentseam==0.3.5
    program hubbound .
    conda node node nodejs=24
    PATH=$cache/node/bin:$PATH npm install --prefix "$cache/safety-net" --ignore-scripts \
        --no-audit --no-fund cc-safety-net@2.4.5
    ;;
*)
    echo "usage: $0 agents | newest | system | peers | node | actionlint" >&2
    exit 2
    ;;
esac
