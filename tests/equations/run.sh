#!/bin/bash
# Tests equations with the program $1: all the functions named test_*, or those in $2...
program=$(realpath "$1")
shift
here=$(realpath "$(dirname "$0")")
source "$here/../harness/shell.sh"

# The texts of a case's comments that start with "$2: ".
comments() {
    sed -n "s|^// $2: ||p" "$1"
}

# The command that follows gives what the case $1 says.
gives() {
    local case=$1 failure status=0
    shift
    failure=$(comments "$case" fails)
    timeout 120 "$@" >out 2>err || status=$?
    if [[ -n $failure ]]; then
        ((status == 2)) && has err "$failure"
    else
        [[ $status == 0 && $(<out) == "$(comments "$case" prints)" ]]
    fi || { echo "$*, for $case:" && cat out err && false; }
}

test_cases() {
    local case schedule
    for case in "$here"/cases/*.luc; do
        gives "$case" "$program" run --sequential "$case"
        for schedule in auto dynamic; do
            tessera 0 build -O0 --auto=always --schedule=$schedule "$case" -o $schedule
            gives "$case" mpiexec -n 3 ./$schedule
        done
        tessera 0 plan "$case"
        has out "$(comments "$case" plan)"
    done
}

test_errors() {
    local case
    for case in "$here"/errors/*.luc; do
        tessera 1 check --json "$case"
        diff <(grep -n '// error: ' "$case" | sed 's|:.*// error:||') \
            <(jq -r '.diagnostics[] | "\(.line) \(.code)"' out)
    done
}

test_generated() {
    "$here/generated.py" "$program" "${FIRST_SEED:-1}" "${SEEDS:-6}"
}

test_files_as_people_save_them() {
    local case=$here/cases/knapsack.luc file
    { printf '\xef\xbb\xbf// Größe\n' && sed 's/$/\r/; s/  /\t/g' "$case"; } >windows.luc
    printf '// Gr\xf6\xdfe\n%s' "$(tr a-z A-Z <"$case")" >"it's é.LUC"
    for file in windows.luc "it's é.LUC"; do
        gives "$case" "$program" run -O0 -n 2 "$file"
    done
    iconv -t UTF-16 "$case" >wide.luc
    tessera 1 check wide.luc
    has err UTF-16
}

test_the_graph() {
    tessera 0 plan "$here/cases/edit_distance.luc" --json --dot graph.dot
    json '.components[] | select(.wavefront == ["i", "j"]) | .schedule == "static" and
          ([.equations[0].demands[] | select(.name == "cost" and .kind == "constant") | .change] | sort
           == ["i - 1", "i - 1, j - 1", "j - 1"])'
    has graph.dot 'label = "i - 1, j - 1", style = solid'
    tessera 0 check --json "$here/cases/circle.luc"
    json '.components[0] | .schedule == "dynamic" and .equations[0].demands[0].kind == "run-time"'
    json '.prediction == null'
}

test_loops_need_no_test_for_overflow_where_growth_is_bounded() {
    tessera 0 build -O0 "$here/cases/knapsack.luc" -o program --emit node
    lacks <(cat node/*.f90) doubt
    echo 'x @.i 9 where dimension i; x = 4611686018427387900 fby.i x + 1152921504606846976; end' >steep.luc
    tessera 2 run -O0 -n 1 steep.luc
    has err "integer overflow in 'x' at i = 5"
}

test_fortran_functions() {
    echo 'x @.i 300 where dimension i; x = 0 fby.i x + orbit(#.i) + mixed(#.i, 3); end' >sums.luc
    tessera 0 verify -O0 -n 1,3 sums.luc "$here/granules.f90"
    has out 'evaluator: the reference'
    has out '3 ranks: identical'
    echo 'tabled(201)' >outside.luc
    tessera 1 verify -O0 outside.luc "$here/granules.f90"
    has out 'outside the table'
}

test_limits_end_all_ranks() {
    echo 'x where dimension i; x = next.i x + 1; end' >endless.luc
    TESSERA_DEMAND_DEPTH=100000 tessera 2 run -O0 -n 3 endless.luc
    has err "endless.luc:1: run-time error: a chain of 100000 demands has not ended by 'x' at i = "
    TESSERA_WAREHOUSE_MB=1 tessera 2 run --sequential endless.luc
    has err "has no room for 'x' at i = "
    echo 'f(1, 0) where f(n, x) = if n < 0 then x else f(n + 1, x / n) fi; end' >names.luc
    TESSERA_WAREHOUSE_MB=1 tessera 2 run -O0 -n 2 names.luc
    has err 'the warehouse is too small for'
}

test_a_long_chain_fits_a_small_warehouse() {
    echo 'x @.i 2000000 where dimension i; x = 0 fby.i x + 2; end' >chain.luc
    TESSERA_WAREHOUSE_MB=16 tessera 0 run -n 2 --schedule=dynamic chain.luc
    [[ $(<out) == 4000000 ]]
}

test_a_profile_has_the_lines_of_tasks() {
    tessera 0 profile -O0 -n 2 --schedule=dynamic "$here/cases/ring.luc"
    tessera 0 report --json
    json '.regions | any(.line == 5 and .seconds > 0) and any(.messages > 0)'
}

test_options_for_the_other_language() {
    main 'print *, 1'
    tessera 2 run --sequential main.f90
    has err 'is for a program of equations'
    tessera 2 fix "$here/cases/ring.luc"
    has err 'rules rewrite Fortran'
    tessera 2 plan --write "$here/cases/ring.luc"
    has err 'take no directives'
}

run_tests "$@"
