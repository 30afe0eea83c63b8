#!/bin/bash
# Tests the program $1 as it is installed, bundled, launched and let down by its surroundings: all
# the functions named test_*, or those in $2...
program=$(realpath "$1")
shift
here=$(realpath "$(dirname "$0")")
source "$here/harness/shell.sh"

stencil() {
    main 'integer :: a(12), b(12)' '!HPF$ DISTRIBUTE (BLOCK) :: a, b' 'a = [(i, i = 1, 12)]' 'b = 0' \
        'b(2:11) = a(1:10) + a(3:12)' "$@" 'print "(i0)", sum(b)'
}

# Makes the program $1 in the folder bin, from the lines that follow.
script() {
    mkdir -p bin
    printf '%s\n' '#!/bin/sh' "${@:2}" >"bin/$1"
    chmod +x "bin/$1"
}

refused() {
    ! "$@" >out 2>err
}

one_line_says() {
    has err "$1"
    [[ $(wc -l <err) == 1 ]] || { cat err && false; }
}

# ---- Installing ----

test_an_installed_copy_follows_the_tutorial() {
    DESTDIR=$PWD/staged meson install -C "$(dirname "$program")" --no-rebuild --quiet
    local prefix="$PWD/it's my prefix"
    mv "$(dirname "$(find staged -type d -name bin)")" "$prefix"
    mkdir work
    (cd work && PATH="$prefix/bin:$PATH" "$here/tutorial.py" "$prefix/share/doc/tessera/docs/tutorial.md")
    has "$prefix/share/man/man1/tessera.1" '.B \-\-hostfile FILE'
    local package
    package=$(find "$prefix" -name tessera.pc)
    [[ "tessera $(PKG_CONFIG_PATH=${package%/*} pkg-config --modversion tessera)" == "$("$prefix/bin/tessera" --version)" ]]
    [[ -f ${package%/*}/../tessera/runtime/hpf_library.mod ]]
    source "$prefix/share/bash-completion/completions/tessera"
    COMP_WORDS=("$prefix/bin/tessera" check --sa) COMP_CWORD=2
    _tessera
    [[ ${COMPREPLY[*]} == --sarif ]]
    COMP_WORDS=("$prefix/bin/tessera" explain carried)
    _tessera
    [[ ${COMPREPLY[*]} == carried-dependence ]]
}

# ---- Clusters ----

test_a_bundle_knows_gfortran_behind_any_wrapper() {
    stencil
    tessera 0 build -O3 main.f90 -o main --emit bundle
    script wrapper '[ "$1" != --version ] || exec echo Wrapper 1.0' 'exec mpifort "$@"'
    make -n -C bundle MPIFC="$PWD/bin/wrapper" | grep -- '-c tessera/node-1' >out
    has out -O3
    has out -fopenmp-simd
}

test_a_bundle_holds_its_c_and_profiles_without_papi() {
    mkdir -p 'own c/parts'
    echo '#define TWICE(x) (2 * (x))' >'own c/parts/twice.h'
    printf '%s\n' '#include "parts/twice.h"' 'void twice_(int *x) { *x = TWICE(*x) + MORE; }' >'own c/my glue.c'
    stencil 'k = 5' 'call twice(k)' 'b(1) = k'
    tessera 0 build --profile -DMORE=1 main.f90 'own c/my glue.c' -o main --emit bundle
    rm -r 'own c'
    mv bundle elsewhere
    make -s -C elsewhere RUNTIME_OPTIMIZATION=-O0 FFLAGS='-O0 -std=f2018' GFORTRAN_NEEDS= PAPI_LIBS=
    [[ $(TESSERA_PROFILE=measured mpiexec -n 3 elsewhere/program 2>/dev/null) == 141 ]]
    tessera 0 report --import measured
    tessera 0 report
    has out 'built without PAPI'
}

test_a_program_for_another_processor_says_so() {
    [[ $(uname -m) == x86_64 ]] && ! grep -qw xop /proc/cpuinfo || return 0
    stencil
    tessera 2 run -n 3 -O0 -mxop main.f90
    [[ $(grep -c 'built for another processor' err) == 1 ]]
}

test_the_launcher_is_configurable() {
    stencil
    script srun 'echo "$*" >>'"'$PWD/launches'" 'while [ "$1" != -n ]; do shift; done' 'exec mpiexec "$@"'
    touch hosts
    PATH=$PWD/bin:$PATH TESSERA_LAUNCHER='srun --mpi=pmi2' tessera 0 run -O0 -n 2 main.f90 --hostfile hosts
    # Other nodes see this folder, but not this node's temporary one.
    has launches "--mpi=pmi2 --nodefile $PWD/hosts -n 2 $PWD/.tessera-"
    PATH=$PWD/bin:$PATH SLURM_JOB_ID=1 tessera 0 verify -O0 -n 2 main.f90 --mpiexec srun
    has launches '-n 2 ../program'
    [[ -z $(find . -name '.tessera-*') ]]
    echo localhost:2 >hosts
    tessera 0 run -O0 -n 2 main.f90 --hostfile hosts
    [[ $(<out) == 130 ]]
}

test_the_launcher_of_another_mpi_is_caught() {
    stencil
    tessera 0 build -O0 main.f90 -o main
    OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=0 refused ./main
    has err 'started by the launcher of Open MPI'
    [[ ! -s out ]]
}

# ---- Rebuilding ----

compiled_files() {
    : >calls
    XDG_CACHE_HOME=$PWD/cache tessera 0 run -O0 -n 2 --fc bin/mpifort --mpiexec mpiexec ./*.f90
    grep -c node-program.f90 calls || true
}

test_a_rebuild_compiles_what_changed() {
    script mpifort 'echo "$*" >>'"'$PWD/calls'" 'exec mpifort "$@"'
    printf '%s\n' 'module sizes' 'integer, parameter :: n = 3' 'end module' >sizes.f90
    printf '%s\n' 'module work' 'use sizes' 'contains' 'integer function f()' 'f = n + 10' 'end function' 'end module' >work.f90
    printf '%s\n' 'subroutine hello' 'print "(a)", "hello"' 'end subroutine' >hello.f90
    main 'use work' 'call hello' 'print "(i0)", f()'
    [[ $(compiled_files) == 4 && $(compiled_files) == 0 && $(xargs <out) == 'hello 13' ]]
    sed -i 's/10/20/' work.f90
    [[ $(compiled_files) == 1 && $(xargs <out) == 'hello 23' ]]
    sed -i 's/3/4/' sizes.f90
    [[ $(compiled_files) == 3 && $(xargs <out) == 'hello 24' ]]
}

# ---- Files as people save them ----

test_odd_file_names() {
    stencil
    local name
    for name in 'two words.f90' "it's.f90" 'say "hi".f90' 'größe.f90' '-dash.f90' 'a$b%d\n#.f90'; do
        cp -- main.f90 "$name"
        tessera 0 run -O0 -g -n 2 "$name"
        [[ $(<out) == 130 ]]
    done
    tessera 0 check -- -dash.f90
}

test_other_files_from_windows() {
    windows() { printf '\xef\xbb\xbf%s Größe\r\n%s' "${1:-#}" "$(sed 's/$/\r/; s/ /\t/')"; }
    stencil
    printf '%s\n' 'flags -O0' 'source main.f90' | windows >model.tessera
    tessera 0 plan --json model.tessera --machine ethernet
    mv out clean
    windows <"$here/../data/machines/ethernet.machine" >mine.machine
    tessera 0 plan --json model.tessera --machine mine.machine
    cmp out clean
    cp model.tessera MODEL.TESSERA
    tessera 0 check MODEL.TESSERA
    mkdir rules
    sed 's/^rule reversal/rule mine/' "$here/../data/rules/reversal.rule" | windows '!' >rules/mine.rule
    tessera 0 transform --list --rules rules
    has out mine
    sed -zi 's/\n//g' rules/mine.rule
    tessera 0 transform --list --rules rules
    has out mine
    local file
    for file in model.tessera mine.machine rules/mine.rule; do
        iconv -f UTF-8 -t UTF-16 "$file" >wide && mv wide "$file"
    done
    for command in 'check model.tessera' 'plan main.f90 --machine mine.machine' 'transform --list --rules rules'; do
        refused "$program" $command
        has err UTF-16
    done
}

# ---- Faults ----

test_missing_tools() {
    stencil
    mkdir bin
    PATH=$PWD/bin "$program" check main.f90 2>err
    PATH=$PWD/bin refused "$program" build main.f90 -o main
    one_line_says "cannot find the program 'mpifort'"
    PATH=$PWD/bin refused "$program" run main.f90
    one_line_says "cannot find the program 'mpiexec'"
    for tool in mpifort sed grep; do ln -s "$(command -v $tool)" bin; done
    PATH=$PWD/bin refused "$program" build main.f90 -o main
    one_line_says 'cannot find gfortran'
}

test_a_full_disk() {
    stencil
    script mpifort 'case $* in *node-program*) echo "as: No space left on device" >&2; exit 1; esac' 'exec mpifort "$@"'
    mkdir temporary
    TMPDIR=$PWD/temporary tessera 2 build main.f90 -o main --fc bin/mpifort
    one_line_says 'the disk is full'
    rmdir temporary
}

test_a_killed_rank_and_an_interrupt_leave_nothing() {
    main 'integer :: a(4)' '!HPF$ DISTRIBUTE a(BLOCK)' 'a = 1' 'print *, sum(a)' 'flush (6)' 'do' 'a = cshift(a, 1)' 'end do'
    mkdir temporary
    local victim command status
    for victim in rank command; do
        : >out
        set -m
        TMPDIR=$PWD/temporary env --default-signal=INT "$program" run -O0 -n 2 main.f90 >out 2>err &
        command=$!
        set +m
        until [[ -s out ]]; do sleep 0.05; done
        if [[ $victim == rank ]]; then
            kill -KILL "$(pgrep -nf "^$PWD/temporary/")"
        else
            kill -INT -- -$command
        fi
        status=0
        wait $command || status=$?
        ((status != 0))
        # The launcher at times adds lines of its own as it is torn down.
        sed -i '/^\[proxy:/d; /^\[mpiexec@/d' err
        if [[ $victim == rank ]]; then
            one_line_says 'a rank was killed'
        else
            one_line_says 'tessera: interrupted'
        fi
        [[ -z $(pgrep -f "$PWD/temporary/" || true) && -z $(ls temporary) ]]
    done
}

test_a_kill_is_told_from_the_same_status() {
    stencil 'stop 9'
    tessera 9 run -O0 -n 2 main.f90
    one_line_says 'STOP 9'
    tessera 0 verify -O0 -n 2 main.f90
    main 'call exit(137)'
    tessera 137 run -O0 -n 2 main.f90
    [[ ! -s err ]]
    main 'call kill(getpid(), 9)'
    tessera 2 verify -O0 -n 2 main.f90
    one_line_says 'the run (sequential) was killed'
}

test_a_bundle_that_cannot_be_written_is_withdrawn() {
    stencil
    (trap '' XFSZ && ulimit -f 4 && tessera 2 build main.f90 -o main --emit bundle)
    one_line_says 'File too large'
    [[ ! -e bundle ]]
}

test_an_internal_error_is_owned() {
    "$here/scale/large.py" --write . 1000
    "$program" check -j1 ./*.f90 2>err &
    local command=$! status=0
    until [[ $(ls /proc/$command/task | wc -l) -gt 1 ]]; do sleep 0.01; done
    "$here/signal_thread.py" $command "$(ls /proc/$command/task | sort -n | tail -1)"
    wait $command || status=$?
    ((status == 70))
    has err "The fault is Tessera's"
}

test_limits_under_a_memory_cap() {
    "$here/limits.py" "$program"
}

# ---- Editors and reviews ----

test_sarif() {
    mkdir 'my sources'
    cp "$here/../data/examples/river.f90" 'my sources'
    tessera 0 check --sarif 'my sources/river.f90'
    json '.version == "2.1.0" and (.runs[0].tool.driver.rules | any(.id == "carried-dependence"))'
    json '.runs[0].results[] | select(.ruleId == "carried-dependence" and .level == "warning") |
          (.locations[0].physicalLocation | .artifactLocation.uri == "my%20sources/river.f90" and
           .region.startLine > 1) and (.relatedLocations | length == 2)'
    main 'implicit none' "print *, 'größe', nothing"
    tessera 1 check --sarif main.f90
    json '.runs[0].results[0] | .level == "error" and
          .locations[0].physicalLocation.region == {startLine: 3, startColumn: 19, endLine: 3, endColumn: 26}'
}

test_the_language_server() {
    "$here/editors/protocol.py" "$program"
}

test_neovim_applies_a_remedy() {
    cp "$here/../data/examples/river.f90" .
    HOME=$PWD TESSERA=$program timeout 60 nvim --headless -u NONE -n river.f90 -c "luafile $here/editors/neovim.lua"
    mv river.f90 edited.f90
    cp "$here/../data/examples/river.f90" .
    tessera 0 fix river.f90
    cmp river.f90 edited.f90
}

run_tests "$@"
