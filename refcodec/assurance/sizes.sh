#!/bin/sh
# usage: sizes.sh TOOLCHAIN BUILD
# Reports the size of each freestanding object and what they need from outside. Fails if one has
# writable data.
set -eu
toolchain=$1
target=${2##*/}
cd "$2/obj/refcodec"
set -- */*.o */v2/*.o

needed=$("$toolchain-nm" --undefined-only --format=just-symbols "$@" | grep -v '^tprof2\?_' | sort -u | xargs)
"$toolchain-size" --totals -- "$@" | awk -v target="$target" -v needed="$needed" '
    NR > 1 { report = report sprintf("  %6d  %s\n", $1, $6); writable = $2 + $3 }
    END {
        printf "%s: bytes of code and constants\n%s  writable data: %d bytes\n", target, report, writable
        printf "  needs: %s\n", needed
        exit writable > 0
    }'
