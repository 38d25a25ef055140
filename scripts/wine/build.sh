#!/bin/sh
# Builds the rig in which the Windows tests run: Wine, and Windows builds of the programs.
# It needs root, debootstrap, micromamba and about 3 GB in the cache.
set -eu
cd "$(dirname "$0")/../.."
rig=${XDG_CACHE_HOME:-$HOME/.cache}/hubbound-dev/wine
mkdir -p "$rig/win"

# Claude Code needs Wine 10, which Debian 13 has.
if [ ! -x "$rig/trixie/usr/lib/wine/wine64" ]; then
    debootstrap --variant=minbase --include=wine,wine64 trixie "$rig/trixie" >/dev/null
    rm -f "$rig"/trixie/var/cache/apt/archives/*.deb
fi

# conda FOLDER PACKAGE...
conda() {
    folder=$rig/win/$1
    shift
    [ ! -d "$folder/conda-meta" ] || return 0
    CONDA_OVERRIDE_WIN=10 micromamba create --yes --quiet --platform win-64 \
        --channel conda-forge --prefix "$folder" "$@"
}
conda py python=3.12
conda node nodejs=22
conda pwsh powershell
conda bash m2-bash

# Unlike pip, uv can judge a requirement's markers for another system.
.venv/bin/uv pip install --quiet --python-platform windows --python-version 3.12 \
    --only-binary :all: --target "$rig/win/py/Lib/site-packages" --requirements pyproject.toml \
    hypothesis json-five jsonschema pytest pytest-timeout pytest-xdist
printf '%s\n' 'Z:\checkout' >"$rig/win/py/Lib/site-packages/checkout.pth"

# agent NAME PACKAGE: the version is the one that the adapter gives as its evidence.
agent() {
    version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "adapters/$1.toml")
    folder=$rig/win/agents/$1-$version
    [ ! -e "$folder/ready" ] || return 0
    PATH=$rig/../node/bin:$PATH npm install --prefix "$folder" --os win32 --cpu x64 --ignore-scripts --no-audit \
        --no-fund --no-bin-links --loglevel error "$2@$version"
    touch "$folder/ready"
}
agent claude @anthropic-ai/claude-code
agent gemini @google/gemini-cli
agent qwen @qwen-code/qwen-code
