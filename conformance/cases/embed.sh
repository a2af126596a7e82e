#!/bin/sh
# Prints assembly that holds the files named on standard input, which lie under vectors/. A record is
# the path with a NUL, a 32-bit size and the bytes; an empty path ends them. Holding no pointer, the data
# needs no relocation, and so costs nothing until it is read.
set -eu
printf '%s\n' '.pushsection .rodata' '.globl embedded_files' 'embedded_files:'
LC_ALL=C sort | sed 's|^vectors/\(.*\)|.asciz "\1"\n.4byte 2f - 1f\n1: .incbin "&"\n2:|'
printf '%s\n' '.byte 0' '.popsection'
