#!/bin/sh
# Usage: setup_conda.sh PACKAGE... --no-deps PACKAGE...
set -eu

options=
for package; do
    folder=$PWD/.conda/${package%%=*}
    if [ "$package" = --no-deps ]; then
        options=$package
    elif [ -e "$folder/installed-$package" ]; then
        continue
    elif command -v micromamba >/dev/null; then
        echo "setup: installing $package from conda-forge into $folder"
        rm -rf "$folder"
        micromamba create -q -y -p "$folder" --override-channels -c conda-forge ${options:+"$options"} "$package"
        touch "$folder/installed-$package"
    else
        echo "setup: $package comes from conda-forge, and micromamba is not on PATH, so the checks that need it" \
            "will not run. To run them, install micromamba and repeat this command." >&2
    fi
done
