#!/bin/bash
# Fuzzes the parser $2 (fortran, rules or equations) of the build folder $1 for $3 seconds, from the
# project's own tests. The corpus and the findings stay in that folder.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..") build=$(realpath "$1") parser=$2 seconds=$3
folder=$build/fuzzing/$parser
mkdir -p "$folder"/{corpus,findings,empty}
case $parser in
fortran) pattern='.*\.\(f\|f90\|hpf\)' ;;
rules) pattern='.*\.rule' ;;
equations) pattern='.*\.luc' ;;
esac
find "$root/tests" "$root/data" -regex "$pattern" -size -4k -exec cp -t "$folder/corpus" --backup=numbered {} +
cd "$folder/empty"
export G_SLICE=always-malloc G_DEBUG=fatal-criticals
# It starts again after a finding. Leaks are looked for at its exit.
: >../log
while ((SECONDS < seconds)); do
    "$build/tests/fuzz/fuzz-$parser" ../corpus -artifact_prefix=../findings/ -max_total_time=$((seconds - SECONDS)) \
        -max_len=1500 -timeout=20 -rss_limit_mb=4000 -entropic=0 -detect_leaks=0 >>../log 2>&1 || true
done
echo "$parser: $(grep -a '^#[0-9]' ../log | tail -1)"
for finding in ../findings/*; do
    if [[ -f $finding ]] && ! "$build/tests/fuzz/fuzz-$parser" -timeout=20 "$finding" >/dev/null 2>&1; then
        echo "finding: $(realpath "$finding")"
        status=1
    fi
done
exit "${status:-0}"
