#!/bin/bash
# Tests the command line of the program $1: all the functions named test_*, or those in $2...
program=$(realpath "$1")
cases=$(realpath "$(dirname "$0")/run")
shift
source "$(dirname "$0")/harness/shell.sh"

stencil() {
    main 'real :: a(20), b(20)' '!HPF$ DISTRIBUTE (BLOCK) :: a, b' 'a = 1' 'b = 0' \
        'do i = 2, 20' '  b(i) = a(i-1) + i' 'end do' "$@" 'print "(i0)", nint(sum(b))'
}

recurrence() {
    stencil 'do i = 2, 20' '  b(i) = b(i-1)**2' 'end do'
}

test_version_and_help() {
    tessera 0 --version
    grep -qx 'tessera [0-9.]*' out
    tessera 0 build --help
    has out 'tessera run FILE'
}

test_module_without_source() {
    mkdir library
    cat >library/money.f90 <<'END'
module money
  integer, parameter :: wide = 8, coins(2) = [2, 5]
  type purse
    integer(wide) :: cents(3) = 1
  contains
    procedure :: doubled, plus
    generic :: operator(+) => plus
  end type
  type, extends(purse) :: wallet
  end type
  interface operator(.eq.)
    module procedure same
  end interface
contains
  function doubled(self, n)
    class(purse), intent(in) :: self
    integer, intent(in) :: n
    integer(wide) :: doubled(n)
    doubled = 2*self%cents(:n)
  end function
  integer function plus(self, n)
    class(purse), intent(in) :: self
    integer, intent(in) :: n
    plus = n + sum(self%cents)
  end function
  logical function same(left, right)
    type(wallet), intent(in) :: left, right
    same = all(left%cents == right%cents)
  end function
end module
END
    (cd library && gfortran -c money.f90)
    main 'use money' 'type(wallet) :: w' 'integer(wide) :: a(coins(1))' 'a = w%doubled(2)' \
        'print "(3i2, l2)", a, w + 4, w == w'
    tessera 0 run -n 2 -Ilibrary main.f90 library/money.o
    has out ' 2 2 7 T'
    main 'use money' 'type(wallet) :: w' 'integer :: a(coins(2))' 'a = w%cents'
    tessera 1 check -Ilibrary main.f90
    has err '[shape-mismatch]'
    truncate -s 100 library/money.mod
    tessera 1 check -Ilibrary main.f90
    has err "the module 'money' cannot be read"
}

test_wrong_usage() {
    main
    local reason words
    while IFS='|' read -r words reason; do
        # shellcheck disable=SC2086
        tessera 2 $words </dev/null
        has err "$reason"
        test ! -s out
    done <<END
|name a command
compile main.f90|not a command
check|at least one Fortran source
check absent.f90|cannot read absent.f90
check .|cannot read .
build main.f90|with -o
build main.f90 -o|needs a value
build main.f90 -o absent/main|cannot write absent/main
build main.f90 absent.o -o main|cannot read absent.o
build main.f90 -o main --json|not an option of 'tessera build'
build main.f90 -o main --fc absent-wrapper|cannot find the program 'absent-wrapper'
check main.f90 -j 0|takes a number
run main.f90 -n many|takes a number
check main.f90 -- word|only 'tessera run'
check main.f90 --frobnicate|unknown option
check main.f90 --dump=nothing|there is no fact
check main.f90 --dump=form:absent|has no key
check main.f90 --dump=form --json|choose one
profile main.f90 -n 1,many|takes numbers of ranks
build main.f90 -o main --events PAPI_TOT_CYC|goes with --profile
report main.f90|not the number of a run
report|no run is stored
check main.f90 --use-profile|no run is stored
check main.f90 --auto=sometimes|--auto
check main.f90 -finteger-4-integer-8|cannot honour
check main.f90 -fdefault-real-16|cannot honour
check main.f90 -finit-derived|cannot honour
check main.f90 -fcoarray=lib|cannot honour
check main.f90 -m32|cannot honour
END
}

test_check_is_quiet_and_needs_no_main_program() {
    printf 'subroutine s\nend\n' >s.f90
    tessera 0 check --no-auto s.f90 s.f90 -O2 -Wall
    test ! -s out -a ! -s err
    tessera 1 build s.f90 -o s
    has err '[no-main-program]'
}

test_errors_show_their_source() {
    main 'implicit none' $'\tprint *, "\xff", missing'
    tessera 1 check main.f90 --json
    has err 'main.f90:3:16: error: '
    has err '    |                       ^^^^^^^'
    lacks err $'\033'
    json '.diagnostics[0] | .file == "main.f90" and .line == 3 and .column == 16 and .fixes == []'
    tessera 1 build main.f90 -o main
    test ! -e main
}

test_colour_on_a_terminal() {
    main 'implicit none' 'x = 1'
    PROGRAM=$program TERM=xterm NO_COLOR='' script -qc '"$PROGRAM" check main.f90' /dev/null >out || true
    has out $'\033[1;31m error'
}

test_json_lists_loops_and_arrays() {
    recurrence
    tessera 0 check --json main.f90
    json '.schema == 1 and ([.loops[] | [.line, .verdict, .blockers]] ==
          [[6, "parallel", []], [9, "serial", ["b"]]])'
    json '[.arrays[] | [.name, .line, .mapped, .storage]] ==
          [["a", 2, true, "distributed"], ["b", 2, true, "distributed"]]'
    has err 'obstacle: '
}

test_build_counts_obstacles() {
    recurrence
    tessera 0 build main.f90 -o main
    has err "'tessera check'"
    test "$(wc -l <err)" = 1
}

# Each loop that the report calls vectorized must be so in gfortran's own report, and these are all
# the inner loops: stencils, a reduction, a fused shift, and a nest written in the wrong order.
test_vector_loops() {
    main 'real(8), allocatable :: a(:, :), b(:, :)' 'real(8) :: total' \
        '!HPF$ DISTRIBUTE (BLOCK, BLOCK) :: a, b' 'read *, n' 'allocate (a(n, n), b(n, n))' \
        'a = 1' \
        'do j = 2, n - 1' 'do i = 2, n - 1' 'b(i, j) = a(i-1, j) + a(i, j+1)' 'end do' 'end do' \
        'total = 0' \
        'do j = 1, n' 'do i = 1, n' 'total = total + b(i, j)**2' 'end do' 'end do' \
        'a = cshift(b, 1, 1) - cshift(b, -1, 2)' \
        'do i = 1, n' 'do j = 1, n' 'b(i, j) = 3*a(i, j)' 'end do' 'end do' \
        'print *, total, maxval(b)'
    tessera 0 check --json main.f90
    json '[.loops[] | select(.vectorized).line] == [9, 15, 20]'
    tessera 0 build main.f90 -o main "-fopt-info-vec-optimized=$PWD/report"
    local line
    for line in 9:10 15:16 19:19 20:22 25:25; do
        grep -qE "main.f90:(${line/:/|}):.*loop vectorized" report
    done
}

# Where the report blames a dependence or a call, gfortran makes no vector code either.
test_scalar_loops() {
    main 'real(8), allocatable :: a(:, :)' '!HPF$ DISTRIBUTE a(*, BLOCK)' 'read *, n' \
        'allocate (a(n, n))' \
        'do j = 1, n' 'do i = 2, n' 'a(i, j) = sqrt(a(i-1, j))' 'end do' 'end do' \
        'do j = 1, n' 'do i = 1, n' 'if (a(i, j) > 3) exit' 'a(i, j) = 1' 'end do' 'end do' \
        'print *, a(2, 2)'
    tessera 0 check --json main.f90
    json '[.loops[].not_vectorized_because | split(" ")[2]] == ["another", "depend", "another", "a"]'
    tessera 0 build main.f90 -o main "-fopt-info-vec-optimized=$PWD/report"
    touch report
    lacks report 'loop vectorized'
}

test_optimizations_are_noted_and_can_be_turned_off() {
    main 'real(8), allocatable :: a(:, :), b(:, :), c(:, :)' '!HPF$ DISTRIBUTE (*, BLOCK) :: a, b, c' \
        'read *, n' 'allocate (a(n, n), b(n, n), c(n, n))' 'a = 1' 'a = a + 1' \
        'do j = 1, n' 'do i = 1, n' 'do k = 1, n' 'c(i, j) = c(i, j) + a(i, k)*b(k, j)' \
        'end do' 'end do' 'end do' 'print *, sum(c)'
    local name
    for name in fusion interchange simd panels chains jam; do
        tessera 0 check main.f90
        has err "($name)"
        tessera 0 check main.f90 --without $name
        lacks err "($name)"
    done
    tessera 0 check main.f90 --without=all
    lacks err '[optimized]'
    tessera 0 check main.f90 -O1
    lacks err '(chains)'
    tessera 0 check main.f90 -O1 --with=chains,jam
    has err '(chains)'
    tessera 2 check main.f90 --without=tiling
    has err 'fusion,interchange'
}

# The last nest fails on the last rank alone, while it waits in a chain.
test_failure_in_a_chain() {
    main 'integer :: a(30, 30), b(30, 30), line(29)' '!HPF$ DISTRIBUTE (*, BLOCK) :: a, b' \
        'print *, "before"' 'a = 1' 'b = 1' 'line = 1' 'n = 30 + command_argument_count()' \
        'do j = 2, n' 'b(:, j) = a(:, j-1)' 'end do' \
        'do j = 2, n' 'a(:, j) = b(:, j-1) + line(j)' 'end do' 'print *, "after", sum(a)'
    TESSERA_CACHE_BYTES=64 tessera 2 run -n 3 -fcheck=bounds main.f90
    has out before
    lacks out after
    has err "array 'line'"
}

test_emitted_folder_builds_by_itself() {
    stencil
    mkdir 'node files'
    echo 'all:' >'node files/Makefile'
    tessera 0 build main.f90 -o main --emit 'node files' '-Wl,-rpath,$ORIGIN/#lib'
    test "$(cat 'node files/Makefile')" = all:
    make -s -C 'node files' -f tessera.mk 'RUNTIME_OPTIMIZATION=-O0'
    test "$(mpiexec -n 3 'node files/program')" = 228
    readelf -d 'node files/program' >dynamic
    has dynamic '$ORIGIN/#lib'
}

test_dump_and_trace() {
    printf 'subroutine one\nend\nsubroutine two\nend\n' >units.f90
    tessera 0 check units.f90 --dump=form --trace trace.json -j2
    test "$(grep '^== ' out | xargs)" = '== form:one == form:two'
    json '[.traceEvents[] | select(.cat == "form" and .ph == "X") | .args.key] | sort == ["one", "two"]' trace.json
    tessera 0 check units.f90 --dump form:two
    test "$(grep '^== ' out)" = '== form:two'
}

test_source_flags_are_honoured() {
    mkdir 'my headers'
    echo '      parameter (k = 5)' >'my headers/k.inc'
    printf '%s\n' "      include 'k.inc'" 'c a comment' \
        "$(printf '%-72s%s' '      m = k' '+ EXTRA')" '!$    m = m + 100' '      print "(i0)", m' '      end' >main.f90
    tessera 0 run -n 2 -ffixed-form -ffixed-line-length-132 -cpp -DEXTRA=20 -I 'my headers' main.f90
    test "$(cat out)" = 25
    tessera 0 run -n 1 -ffixed-form -fopenmp '-Imy headers' main.f90
    test "$(cat out)" = 105
    tessera 1 check -ffixed-form -fimplicit-none '-Imy headers' main.f90
}

test_flags_that_change_meaning_match_gfortran() {
    main 'real :: a(4)' '!HPF$ DISTRIBUTE a(BLOCK)' 'a = 1.0 / 3' \
        'print *, kind(1.0), kind(1d0), 0.1, 0.1_4, real(1) / 3, sum(a), len("a\nb"), "c\\n"' \
        'open (9, file="data", access="stream")' 'write (9) 1_4' 'close (9)' \
        'call count(.true.)' 'call count(.false.)' 'contains' 'subroutine count(first)' \
        'logical first' 'real, allocatable :: kept(:)' 'if (first) allocate (kept(2))' \
        'print *, allocated(kept)' 'end subroutine'
    local flags=(-fdefault-real-8 -fdefault-double-8 -fconvert=big-endian -fbackslash -fno-automatic)
    gfortran "${flags[@]}" main.f90 -o sequential
    ./sequential >expected
    mv data expected-data
    tessera 0 run -n 2 "${flags[@]}" main.f90
    diff expected out
    cmp expected-data data
}

test_build_emits_and_runs_anywhere() {
    stencil
    tessera 0 build -g main.f90 -o 'my $program' --emit node/files
    test "$(mpiexec -n 3 './my $program')" = 228
    cat node/files/*.f90 >all
    has all 'program main'
    lacks all '# '
    tessera 0 build main.f90 -o main --emit node/files --general-layer
    test "$(mpiexec -n 2 ./main)" = 228
}

test_operands_are_computed_ahead() {
    tessera 0 check --dump=node-program "$cases/optimizations/operands_ahead.f90"
    has out 'root_ahead(i-i_strip) = sqrt(1 + a(i,j))'
    has out 'quotient_ahead(i-i_strip) = a(i,j)/b(i,j)'
    has out 'b(i,j) = sqrt(a(i,j)) + 1/(carry + i)'
}

test_runtime_names_are_distinct() {
    nm -g --defined-only "$(dirname "$program")"/runtime/libtessera-rt.a | awk 'NF == 3 { print $3 }' >names
    has names ts_accept
    sort names | uniq -d >twice
    test ! -s twice
}

# Only the dummy that gets a distributed actual becomes a handle, and a remapping says its size.
test_clones_take_only_the_handles_they_need() {
    main 'real :: a(100), b(100)' '!HPF$ DISTRIBUTE a(BLOCK)' 'b = 1' 'call take(a, b)' 'print *, a(1)'
    printf '%s\n' 'subroutine take(x, y)' 'real :: x(100), y(100)' '!HPF$ DISTRIBUTE x(CYCLIC)' \
        'x = y' 'end subroutine' >>main.f90
    tessera 0 check main.f90
    has err '`a` is copied into the mapping of the dummy `x`: 400 bytes'
    tessera 0 build main.f90 -o main --emit node
    cat node/*.f90 >all
    grep -q 'call take[a-z_]*(a, b)$' all
    has all 'type(ts_array) :: x'
    lacks all 'type(ts_array) :: y'
}

test_sources_are_never_overwritten() {
    echo 'integer :: k' >included
    main "include 'included'"
    cp main.f90 other.f90
    ln -s main.f90 link
    cat main.f90 other.f90 included >before
    for target in main.f90 ./main.f90 link included other.f90; do
        tessera 2 build main.f90 -o $target
        has err 'overwrite a source'
    done
    tessera 2 check main.f90 --trace link
    tessera 0 build main.f90 -o main --emit node
    for file in node/*.f90; do
        cp main.f90 "$file"
    done
    tessera 2 build main.f90 -o main --emit node
    cmp main.f90 "$file"
    cat main.f90 other.f90 included | cmp before
}

test_gfortran_errors_reach_the_original_line() {
    main '' '' 'real :: x = 1' 'write (*, "(f5.1)", advance="perhaps") x'
    tessera 1 build main.f90 -o main
    grep -q '^main.f90:5:[0-9]*: error: ' err
    has err 'advance="perhaps"'
}

test_objects_libraries_and_c_files_are_linked() {
    echo 'int one_(void) { return ONE; }' >one.c
    echo 'int two_(void) { return 20; }' >two.c
    echo 'int three_(void) { return 300; }' >three.c
    gcc -c two.c three.c
    ar rcs libthree.a three.o
    main 'integer, external :: one, two, three' 'print "(i0)", one() + two() + three()'
    tessera 0 run -n 2 -DONE=1 one.c main.f90 two.o -L. -l three
    test "$(cat out)" = 321 -a ! -s err
    tessera 1 build main.f90 -o main
    has err 'undefined reference'
}

test_stale_modules_are_ignored() {
    printf 'module m\ninteger :: old\nend module\n' >m.f90
    gfortran -c m.f90
    printf 'module m\ninteger :: new = 7\nend module\n' >m.f90
    main 'use m' 'print "(i0)", new'
    tessera 0 run -n 1 -I. main.f90 m.f90
    test "$(cat out)" = 7
}

test_run_passes_input_arguments_and_status() {
    main 'character(20) :: word' 'call get_command_argument(2, word)' 'k = 0' 'do i = 1, 100000' \
        'read *, m' 'k = k + mod(m, 3)' 'end do' 'print "(a, 1x, i0)", trim(word), k' 'stop 7'
    mkdir scratch
    seq 100000 | TMPDIR=scratch tessera 7 run main.f90 -n 2 -- --help 'a $b; c'
    test "$(cat out)" = 'a $b; c 100000'
    rmdir scratch
}

test_run_passes_signals_and_cleans_up() {
    main 'open (9, file="started")' 'write (9, *) getpid()' 'close (9)' 'call sleep(100)'
    mkdir scratch
    TMPDIR=$PWD/scratch "$program" run -n 2 main.f90 >out 2>err &
    local runner=$! status=0
    until [[ -s started ]]; do
        kill -0 $runner
        sleep 0.1
    done
    kill -TERM $runner
    wait $runner || status=$?
    test $status = 143
    rmdir scratch
    timeout 10 bash -c 'while grep -qs "^State:.[RS]" /proc/$1/status; do sleep 0.1; done' - $(<started)
}

run_tests "$@"
