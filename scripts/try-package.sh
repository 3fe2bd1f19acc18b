#!/usr/bin/env bash
# Installs Footnote outside the checkout as a host would, and tries what was installed.
#
#   scripts/try-package.sh [tarball|git] [global|project]
#
# `git` installs the last commit; `tarball` packs the files as they are.
set -euo pipefail

from=${1:-tarball}
into=${2:-global}
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

usage() {
  echo "Usage: $0 [tarball|git] [global|project]" >&2
  exit 2
}

case $from in
  tarball)
    package=$work/$(cd "$checkout" && npm pack --silent --pack-destination "$work")
    if tar -tzf "$package" | grep -E '^package/(test|bench|docker|\.ci)/|/\.env$'; then
      echo "The files above do not belong in the package: see \"files\" in package.json." >&2
      exit 1
    fi
    ;;
  git) package=git+file://$checkout ;;
  *) usage ;;
esac

cd "$work"
install=(npm install --no-audit --no-fund --prefer-offline --loglevel=error)
case $into in
  global)
    "${install[@]}" --global --prefix "$work/global" "$package"
    footnote=$work/global/bin/footnote
    ;;
  project)
    echo '{ "name": "another-project", "private": true }' >package.json
    "${install[@]}" "$package"
    footnote=$work/node_modules/.bin/footnote
    ;;
  *) usage ;;
esac

"$checkout/node_modules/.bin/tsx" "$checkout/scripts/try-installed.ts" "$footnote"
echo "Footnote works when installed from $from, $into."
