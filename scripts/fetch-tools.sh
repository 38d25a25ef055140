#!/bin/sh
# Installs what the slower checks need into a cache: fetch-tools.sh agents | system | peers | node | actionlint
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

# locate NAME: the version is the one that the adapter gives as its evidence.
locate() {
    version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "adapters/$1.toml")
    folder=$cache/agents/$1-$version
}

# agent NAME PACKAGE
agent() {
    locate "$1"
    [ ! -e "$folder/ready" ] || return 0
    PATH=$cache/node/bin:$PATH npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund "$2@$version"
    # Its install script would unpack the program into the real home folder.
    [ "$1" != grok ] || "$cache/node/bin/node" -e 'const [, packed, program] = process.argv
        fs.writeFileSync(program, zlib.brotliDecompressSync(fs.readFileSync(packed)), { mode: 0o755 })' \
        "$folder/node_modules/@xai-official/grok-$platform/bin/grok.br" "$folder/grok"
    touch "$folder/ready"
}

# python_agent NAME PACKAGE: with uv, since pip takes over nine minutes to resolve OpenHands.
python_agent() {
    locate "$1"
    [ ! -e "$folder/ready" ] || return 0
    .venv/bin/uv venv --quiet --clear --python "$cache/python-agents/bin/python3" "$folder"
    .venv/bin/uv pip install --quiet --python "$folder/bin/python" "$2==$version"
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
    conda python-agents python3 python=3.12
    {
        python_agent hermes hermes-agent
        python_agent openhands openhands
        python_agent vibe mistral-vibe
    } &
    pythons=$!
    platform=linux-$("$cache/node/bin/node" -p process.arch)
    agent claude @anthropic-ai/claude-code
    agent codex @openai/codex
    agent gemini @google/gemini-cli
    agent copilot @github/copilot
    agent qwen @qwen-code/qwen-code
    agent cursor @cursor/sdk
    agent cline "@cline/cli-$platform"
    agent droid "@factory/cli-$platform"
    agent goose "@aaif/goose-binary-$platform"
    agent grok @xai-official/grok
    agent kilo "@kilocode/cli-$platform"
    agent kimi @moonshot-ai/kimi-code
    agent opencode "opencode-$platform"
    agent pi @earendil-works/pi-coding-agent
    wait "$pythons"
    ;;
system)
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
    echo "usage: $0 agents | system | peers | node | actionlint" >&2
    exit 2
    ;;
esac
