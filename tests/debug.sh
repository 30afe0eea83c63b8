#!/bin/bash
# Tests -g, `debug` and the gdb extension of the program $1: all the functions named test_*, or
# those in $2... They name lines of the programs in tests/debug.
program=$(realpath "$1")
sources=$(realpath "$(dirname "$0")/debug")
extension=$(dirname "$program")/gdb/tessera.py
shift
source "$(dirname "$0")/harness/shell.sh"

# Sets `script` to gdb's arguments for these commands, each of which is echoed after a `>`.
script() {
    # Where the C library's debugging information is installed, reading it takes most of the time.
    script=(-nx -batch -iex 'set width 0' -iex 'set debug-file-directory')
    local command
    for command; do
        script+=(-ex "echo > $command\\n" -ex "$command")
    done
}

# Runs `tessera debug` with these arguments and the script, and sees that nothing is left behind.
debug() {
    local word options=()
    for word in "${script[@]}"; do
        options+=(--gdb "$word")
    done
    mkdir -p 'scratch folder'
    TMPDIR="$PWD/scratch folder" tessera 0 debug "${options[@]}" "$@"
    nothing_is_left
}

nothing_is_left() {
    test -z "$(ls -A 'scratch folder')"
    if pgrep -af "$PWD/scratch folder"; then false; fi
    lacks err Python
    lacks out 'BAD TERMINATION'
}

# The output has each of these texts, as a whole line.
says() {
    local line
    for line; do
        grep -qaxF -- "$line" out || { echo "no line '$line' in:" && cat out err && false; }
    done
}

# The output from the first command that begins with $1 up to the next that begins with $2.
between() {
    sed -n "/^> $1/,\$p" out | sed "1b; /^> $2/Q"
}

# gdb showed these source lines, and no others, between the commands $1 and $2.
stops() {
    local shown
    shown=$(between "$1" "$2" | grep -aoP '^\d+(?=\t)' | paste -sd ' ')
    test "$shown" = "$3" || { echo "stopped at $shown, not $3:" && cat out err && false; }
}

test_fused_loop_and_elements_of_other_ranks() {
    script 'break heat.f90:35' continue continue continue 'tessera print b(1,6)' \
        'tessera print c(:,5:6)' 'tessera print a(2,4)' 'tessera owner a(1,4:5)' 'tessera where' \
        'tessera layout c' backtrace delete 'break heat.f90:14' continue 'tessera print x(i,j-1)' \
        'tessera print x(1,3)' 'tessera print y(i,j)' 'tessera print total' 'tessera print mean' \
        'tessera where 38' 'tessera where 33' 'tessera print x(1,9)' 'tessera print x(1)' \
        'tessera print x(1,5)+1' 'tessera layout total' 'tessera print size' 'print j'
    debug "$sources/heat.f90" -n 2 --rank 1
    stops break 'tessera print' '35 35 35'
    says 'note: line 35 is fused: lines 34 and 35 run together, element by element' \
        'b(1,6) = 161' 'c(2,5) = 304' 'c(1,6) = 0' \
        'note: line 35 has only partly assigned c; it is at c(1,6)' \
        'a(2,4) is on rank 0' 'a(1,5) is on rank 1' 'rank 1 of 2, at heat.f90:35' \
        '  axis 2: BLOCK(4) over 2 processors; this rank has 5:8' \
        "#0  heat () at $sources/heat.f90:35" \
        'x(1,4) = 41  (a shadow copy of the element on rank 0)' 'x(1,3) is on rank 0' \
        'y(1,5) = 51' 'mean = 51' '$1 = 5' 'No statement at 33 has been moved.' \
        'line 38 is in a peeled loop: the one at line 37 runs in 3 pieces, with its ends apart'
    has out "note: total is not current: it is this rank's part of a reduction"
    has out 'note: mean is a private copy'
    has err 'The subscript 9 is outside x(1:2,1:8).'
    has err 'needs one subscript for each axis'
    has err 'not in an expression'
    has err 'total is not distributed'
}

# The second run also shows that `run` starts all ranks again.
test_steps_breakpoints_and_backtraces() {
    local counters=() line
    for line in 10 12 34 35 37 38 40 41; do
        counters+=("break heat.f90:$line" 'ignore $bpnum 99')
    done
    script step step step step 'break smooth' continue next next next step backtrace step next \
        next next next 'tbreak 17' continue next step step step step step step step step step step \
        step step delete "${counters[@]}" run 'info breakpoints'
    debug "$sources/heat.f90" -n 2
    stops step 'break smooth' '33 34 35 34'
    stops 'break smooth' tbreak '9 10 11 12 22 23 13 14 11 12'
    stops tbreak delete '17 18 37 38 37 38 37 38 37 38 37 40 41 42'
    between backtrace step | grep -a '^#' | sed -E 's/0x\w+ in //; s/ \(.*:/ /' >frames
    printf '%s\n' '#0  solver::half 22' '#1  solver::smooth 12' '#3  heat 36' | diff - frames
    # Once for a statement, and once for each of this rank's iterations or fused elements.
    test "$(grep -aoP 'already hit \K\d+' out | xargs)" = '1 6 8 8 1 4 1 1'
    has out ' total   558.0'
    has out 'exited normally'
}

# Statements that all ranks run, some through many calls of the runtime, stop as gfortran's do.
test_steps_through_an_old_program() {
    local steps=() count
    for ((count = 0; count < 26; count++)); do steps+=(step); done
    tessera 0 build -g -O0 "$sources/old.f" -o old
    script 'tessera start' "${steps[@]}" 'print n'
    gdb -x "$extension" "${script[@]}" ./old >out 2>err
    stops 'tessera start' print \
        '7 8 9 10 11 9 10 12 13 14 15 17 19 28 29 30 20 21 20 21 20 23 35 36 37 38 24'
    lacks err Python
}

test_every_mapping() {
    local arrays=(grid global dealt strided uneven copied shared 'state(j)%u')
    script 'break 51' continue "${arrays[@]/#/tessera print }" 'tessera layout strided' \
        'tessera layout copied' 'tessera print waves(3)' 'tessera print flags(3)' \
        'tessera print words(3)' 'tessera print pairs(3)%right' 'tessera print absent(1)' \
        'tessera print dealt(dealt(5))' step 'tessera print odd' 'tessera print column' \
        'tessera layout odd' 'break remapped' continue 'tessera print blocked(7)' \
        'tessera print dealt(5)' 'print blocked'
    debug "$sources/mappings.f90" -n 4 --rank 2
    # Each value agrees with its subscripts, and this rank shows as many as HPF gives it.
    between 'tessera print grid' 'tessera layout' |
        sed -nE 's/^(.*)\((-?[0-9]+),?([0-9]*)\) = (.*)/\1 \2 \4 \3/p' |
        awk '$2 + 100 * $4 != $3 { print "wrong:", $0 } { print $1 }' | uniq -c | xargs >counts
    has counts '9 grid 3 global 2 dealt 2 strided 6 uneven 3 copied 2 shared 2 state(j)%u'
    says 'grid(3,2) is on rank 3' 'strided(5) is on rank 3' 'uneven(8) is on rank 3' \
        'copied(4) is on ranks 1, 3' '  replicated: each element is on 2 ranks' \
        '  axis 1: CYCLIC(4) over 4 processors, through an alignment; this rank has 1, 6' \
        'waves(3) = (1,2)' 'flags(3) = .TRUE.' "words(3) = 'abc'" 'pairs(3)%right = 2.5' \
        'odd(3) = 5' 'odd(2) is on rank 3' 'column(4) is on rank 1' '  a view of dealt' \
        'blocked(7) = 7'
    has out 'its actual argument gets the changes on return'
    has out 'note: dealt may not be current'
    has out '<distributed array (1:11)'
    has err 'absent is not allocated'
}

# The program ends in an ERROR STOP, so the launcher ends the other rank under gdb's feet.
test_moved_statements_and_a_failing_run() {
    script 'tessera where 12' 'tessera where 13' 'tessera where 20' 'tessera where 33' \
        'tessera where 38' 'tessera where 43' 'tbreak 16' continue next next next \
        'tessera print d(5:6)' 'tbreak 25' continue 'tessera print a(next(i))' 'tbreak 28' continue \
        next next next next 'tessera print d(2:6)' 'tbreak 32' continue 'tessera print top' \
        continue backtrace 'tessera print m(1:2,8)' 'show language'
    debug "$sources/moves.f90" -n 2 --rank 1
    says 'line 12 is moved behind line 13, which has run already' \
        'line 13 is moved ahead of line 12, which has not run yet' \
        'line 13 has a part that is hoisted: it is worked out once, before line 11' \
        'line 20 is in interchanged loops: the one at line 19 runs outside the one at line 18' \
        'line 43 is in a split loop: the one at line 40 runs as 2 loops, one after another' \
        'note: line 25 is put off: it takes its values here, but acts after the loop at line 23' \
        'd(5) = 500  (not yet sent to its owner, rank 0, which gets it after the loop)' \
        'd(6) = 0  (meaningless until this loop has assigned it)' \
        'a(4) = 4  (a shadow copy of the element on rank 0)' 'd(3) = 303' 'd(6) = 600' \
        'note: top is not current: it gets its value when the loop ends'
    has out 'line 33 is put off'
    has out 'line 38 is in a search'
    stops 'tbreak 28' 'tessera print d(2' '28 27 28 27 28'
    has err 'the other ranks have ended'
    has out "<Tessera's runtime>"
    says 'm(1,8) = 8' 'm(2,8) = 10'
    has out 'language is "auto'
    has out "moves () at $sources/moves.f90:47"
}

test_included_and_preprocessed_files_in_plain_gdb() {
    mkdir 'my sources'
    printf '%s\r\n' '! The body.' 'a(i) = TWICE * i' >'my sources/loop body.h'
    printf '%s\n' 'a(i) = a(i) + &' '  1' >'my sources/más.inc'
    printf '%s\n' '#define TWICE 2' 'program main' 'integer :: a(4), i' '!HPF$ DISTRIBUTE a(BLOCK)' \
        'do i = 1, 4' '#include "loop body.h"' "include 'más.inc'" 'end do' 'a(2) = 0' \
        'print *, a' 'end program' >'my sources/the main.F90'
    tessera 0 build -g -O0 'my sources/the main.F90' -o 'my program'
    script "break 'loop body.h':2" run next next next next 'tessera print a(1:2)' backtrace delete \
        "break 'the main.F90':9" continue 'tessera print a(4)'
    local locale
    for locale in C.UTF-8 C; do
        LC_ALL=$locale gdb -x "$extension" "${script[@]}" './my program' >out 2>err
        stops break 'tessera print' '2 1 5 2 1'
        says 'a(1) = 3' 'a(2) = 4' 'a(4) = 9'
        grep -qa '^#0  main () at .*my sources/más.inc:1$' out
        lacks err Python
    done
}

# A rule that was written from the manual alone is chosen, and its result is debugged like any text.
test_result_of_a_users_rule() {
    mkdir rules
    cp "$sources/prefix-fill.rule" rules
    main 'integer :: a(100000), i' '!HPF$ DISTRIBUTE a(BLOCK)' 'a = 7' 'do i = 2, 100000' \
        '  a(i) = a(i-1) + 3' 'end do' 'print *, a(100000)'
    tessera 0 transform prefix-fill --interactions --rules rules
    has out 'disables by shape:'
    test "$(head -1 out)" = prefix-fill
    sed 's/+ 3/* 3/' main.f90 >product.f90
    tessera 0 fix product.f90 --rules rules --line 5
    has out 'refused: prefix-fill'
    tessera 0 fix main.f90 --rules rules --line 5
    has out '[prefix-fill]'
    script "break main.f90:$(grep -n 'a(i) = seed' main.f90 | cut -d: -f1)" continue continue \
        'print i' 'tessera print a(50000:50002)' delete continue
    debug main.f90 -n 2 --rank 1
    says '$1 = 50002' 'a(50000) is on rank 0' 'a(50001) = 150007' 'a(50002) = 7'
    lacks out 'error reading variable'
    has out ' 300004'
    has out 'exited normally'
}

test_terminal() {
    main 'integer :: a(4), n' 'character(9) :: word' '!HPF$ DISTRIBUTE a(BLOCK)' 'read *, n' \
        'a = n' 'call get_command_argument(1, word)' 'print *, 2 * sum(a), word' \
        'do while (n > 0)' 'a = a + 1' 'end do'
    mkdir 'scratch folder'
    TMPDIR="$PWD/scratch folder" timeout 120 "$sources/terminal.py" "$program" >out 2>err ||
        { cat out err && false; }
    nothing_is_left
}

test_only_debugging_information_changes() {
    local flag
    for flag in -g0 -g; do
        tessera 0 build -O1 $flag "$sources/heat.f90" -o "heat$flag"
        objdump -d --no-show-raw-insn "heat$flag" | awk '/^ / { print $1, $2 }' >"text$flag"
    done
    test -s text-g
    cmp text-g0 text-g
    tessera 0 check "$sources/heat.f90" --dump=node-program
    lacks out ts_debug
    main 'integer :: a(4)' '!HPF$ DISTRIBUTE a(BLOCK)' 'a = 1' 'a(1) = a(2) + sqrt(2)'
    tessera 1 build -g main.f90 -o main
    has err 'main.f90:5:'
}

test_wrong_usage() {
    main 'print *, 1'
    tessera 2 debug main.f90 -n 2 --rank 2
    has err 'from 0 to 1'
    tessera 2 debug main.f90 --rank first
    tessera 2 debug main.f90 --mpiexec no-such-launcher
    has err "cannot find the program 'no-such-launcher'"
    mkdir tools
    ln -s "$(command -v timeout)" tools
    (PATH=$PWD/tools && tessera 2 debug main.f90)
    has err "cannot find the program 'gdb'"
    main 'x = = 1'
    tessera 1 debug main.f90
}

run_tests "$@"
