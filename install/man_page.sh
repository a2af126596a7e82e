#!/bin/sh
# Usage: man_page.sh TPROF. Prints the man page, made from the command's own help so that the two agree.
set -eu
tprof=$1

as_roff() {
    sed 's/\\/\\e/g; s/-/\\-/g; s/^/\\\&/'
}

cat <<ROFF
.TH TPROF 1 "" "$("$tprof" --version)" "User Commands"
.SH NAME
tprof \- check, analyse and convert frame-profiler captures
.SH SYNOPSIS
.B tprof
.IR COMMAND " [" OPTION "...] " FILE ...
.SH DESCRIPTION
.B tprof
reads captures in the Tharsis.prof byte format and in those of other profilers,
and tests other implementations of that format.
A file's format is known by its content.
A FILE of \- is standard input, and several FILEs are the threads of one capture.
On damaged input, a command gives its result for the intact part
and names the cause and the byte offset on standard error.
.SH COMMANDS
ROFF
for command in $("$tprof" --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
    printf '.SS %s\n.nf\n' "$command"
    ARGP_HELP_FMT=rmargin=71,no-dup-args-note "$tprof" "$command" --help | grep -v -e '--help ' -e '--usage ' | as_roff
    echo .fi
done
cat <<'ROFF'
.SH EXIT STATUS
.TP
0
Fine.
.TP
1
The input, or the implementation under test, is at fault.
.TP
2
Wrong usage, an I/O error or no memory.
.SH FILES
The specification and the golden vectors are in
.I share/tprof
under the installation's prefix.
ROFF
