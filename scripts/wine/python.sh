#!/bin/sh
# Runs Windows Python in the rig, in this checkout, with only loopback: python.sh ARGUMENT...
# The checkout is read-only there, and the Windows machine is thrown away afterwards.
set -eu
cd "$(dirname "$0")/../.."

if [ "${1-}" != --inside ]; then
    rig=${XDG_CACHE_HOME:-$HOME/.cache}/hubbound-dev/wine
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    .venv/bin/python -m tests.windows.from_linux "$scratch/from-linux"
    unshare --net --mount --pid --fork --kill-child env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin \
        sh scripts/wine/python.sh --inside "$rig" "$scratch" "$@"
    exit
fi

rig=$2 scratch=$3 root=$2/trixie
shift 3
ip link set lo up
mkdir -p "$root/win" "$root/checkout" "$scratch/home"
mount -t proc proc "$root/proc"
mount --rbind /dev "$root/dev"
mount --bind "$scratch" "$root/tmp"
mount --bind "$rig/win" "$root/win"
mount --bind -o ro . "$root/checkout"

export HOME=/tmp/home XDG_RUNTIME_DIR=/tmp/home WINEPREFIX=/tmp/prefix LANG=C.UTF-8 WINEDEBUG=-all
export WINEDLLOVERRIDES='mshtml=;winemenubuilder.exe=d'
wine() { unshare --root="$root" --wd=/checkout /usr/lib/wine/wine64 "$@"; }

# Wine's services keep the pipes of whoever starts them, so they start here, with none. They end
# with this namespace.
mkdir "$scratch/prefix"
{
    chroot "$root" /usr/lib/wine/wineserver64 -p
    WINEDLLOVERRIDES="mscoree=;$WINEDLLOVERRIDES" wine wineboot
} </dev/null >/dev/null 2>&1
for folder in "$rig"/win/*; do
    ln -s "/win/${folder##*/}" "$scratch/prefix/drive_c"
done
wine 'C:\py\python.exe' -B scripts/wine/console.py "$@" </dev/null
