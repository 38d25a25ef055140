#!/bin/sh
# Prints the state of the repository, which becomes context. Silent outside one.
set -u

# Take no lock from under the user, and start no program that the repository names.
git() { command git --no-optional-locks -c core.fsmonitor=false -c color.ui=never "$@" 2>/dev/null; }

[ "$(git rev-parse --is-inside-work-tree)" = true ] || exit 0

echo "Git branch: $(git symbolic-ref --short HEAD || echo "detached at $(git rev-parse --short HEAD)")"

changes=$(git status --short)
if [ -z "$changes" ]; then
    echo "The working tree is clean."
else
    echo "Uncommitted changes ($(printf '%s\n' "$changes" | grep -c ''), at most 20 shown):"
    printf '%s\n' "$changes" | head -n 20
fi

commits=$(git log -n 5 --no-show-signature --format='%h %s')
[ -z "$commits" ] || printf 'Last commits:\n%s\n' "$commits"
