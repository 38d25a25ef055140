#!/bin/sh
# Formats each written file inside the project with the first formatter that is installed,
# looking in the project's own tool folders first. A formatter's complaint becomes context.
set -u
PATH=$HUBBOUND_PROJECT_DIR/.venv/bin:$HUBBOUND_PROJECT_DIR/node_modules/.bin:$PATH
project=$(pwd -P)

has() { command -v "$1" >/dev/null 2>&1; }

format() {
    case $1 in
    *.py | *.pyi)
        if has ruff; then ruff format --quiet --no-cache --force-exclude "$1"; elif has black; then black --quiet "$1"; fi ;;
    *.js | *.jsx | *.mjs | *.cjs | *.ts | *.tsx | *.css | *.scss | *.html | *.vue | *.json | *.md | *.yml | *.yaml)
        if has prettier; then prettier --write "$1"; fi ;;
    *.go) if has gofmt; then gofmt -w "$1"; fi ;;
    *.rs) if has rustfmt; then rustfmt --edition 2021 "$1"; fi ;;
    *.sh) if has shfmt; then shfmt -w "$1"; fi ;;
    esac
}

printf '%s\n' "${HUBBOUND_PATHS:-}" | while IFS= read -r path; do
    [ -f "$path" ] || continue
    [ ! -L "$path" ] || continue
    case $(cd -P -- "${path%/*}" && pwd)/ in
    "$project"/.hubbound/*) continue ;;
    "$project"/*) ;;
    *) continue ;;
    esac
    complaint=$(format "$path" 2>&1 </dev/null) ||
        printf 'The formatter failed on %s:\n%s\n' "$path" "$complaint" | head -n 30
done
