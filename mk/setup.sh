#!/bin/sh
# Usage: setup.sh [--node-modules] DEBIAN_PACKAGE...
set -eu

node_modules=false
if [ "${1-}" = --node-modules ]; then
    node_modules=true
    shift
    # Node.js often comes from elsewhere than Debian, whose npm would then conflict with it.
    command -v npm >/dev/null || set -- "$@" nodejs npm
fi

missing=
for package; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done

if [ -n "$missing" ]; then
    echo "setup: installing$missing"
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    # shellcheck disable=SC2086 # one word for each package
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing
else
    echo "setup: no Debian package is missing"
fi

if $node_modules && ! npm ls --silent >/dev/null 2>&1; then
    echo "setup: installing the packages of package.json into node_modules/"
    npm install --no-audit --no-fund --no-package-lock --ignore-scripts
fi
