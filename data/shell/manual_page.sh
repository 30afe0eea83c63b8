#!/bin/sh
# Prints the manual page of the program $1, which is made from its --help.
set -eu
cat <<END
.TH TESSERA 1 "" "$("$1" --version)" "User Commands"
.SH NAME
tessera, tessera-fc \- compile Fortran for many processors, and explain what runs in parallel
.SH SYNOPSIS
.B tessera
.I COMMAND FILE...
.RI [ OPTION... ]
.br
.B make FC=tessera-fc
.SH DESCRIPTION
END
"$1" --help | sed 's/\\/\\e/g; s/-/\\-/g' | awk '
    /^Usage:/ { print ".SH COMMANDS"; next }
    /^Options.*:$/ { sub(/:$/, ""); print (options++ ? ".SS " $0 : ".SH OPTIONS"); next }
    /^  / { term = substr($0, 3); meaning = ""
            if (match(term, /  +[a-z]/)) {
                meaning = substr(term, RSTART + RLENGTH - 1)
                term = substr(term, 1, RSTART - 1)
            }
            print ".TP\n.B " term "\n" meaning; next }
    /^$/ { print ".PP"; next }
    { print }'
cat <<'END'
.SH ENVIRONMENT
.TP
.B TESSERA_LAUNCHER
The default of \-\-mpiexec.
.TP
.B TESSERA_SCRATCH
A folder that all nodes share, for temporary programs.
.TP
.B XDG_CACHE_HOME
Where objects of earlier builds are kept, in tessera/.
.SH SEE ALSO
The manual, in share/doc/tessera under the installation's prefix. Start with docs/tutorial.md.
END
