#!/bin/sh
# Installs what the slower checks need into a cache: fetch-tools.sh agents | pythons | peers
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

# agent NAME PACKAGE: the version is the one that the adapter gives as its evidence.
agent() {
    version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "adapters/$1.toml")
    folder=$cache/agents/$1-$version
    [ ! -e "$folder/ready" ] || return 0
    PATH=$cache/node/bin:$PATH npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund "$2@$version"
    touch "$folder/ready"
}

# program FOLDER REQUIREMENT: a bare environment, so that nothing else slows its Python's start.
program() {
    .venv/bin/python -m venv --without-pip "$cache/$1"
    .venv/bin/pip --python "$cache/$1/bin/python" install --quiet "$2"
}

case ${1-} in
agents)
    conda node node nodejs=24
    agent claude @anthropic-ai/claude-code
    agent codex @openai/codex
    agent gemini @google/gemini-cli
    agent copilot @github/copilot
    agent qwen @qwen-code/qwen-code
    ;;
pythons)
    conda python-oldest python3 python=3.8
    conda python-newest python3 python
    ;;
peers)
    program apm apm-cli==0.35.0
    program agentseam agentseam==0.3.5
    program hubbound .
    ;;
*)
    echo "usage: $0 agents | pythons | peers" >&2
    exit 2
    ;;
esac
