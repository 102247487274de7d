# What the tests of costate-graph share. The first argument of each is the tool's path.
# With REWRITE=1 they write the expected files and the manual's diagrams instead of comparing them.
set -u
graph=$(realpath "$1")
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
arguments=$*
failures=0

failed() {
    echo "FAILED: $*"
    failures=$((failures + 1))
}

# run STATUS [ARGUMENT...] runs the tool, and leaves what it prints in $work/out and $work/err.
run() {
    status=$1
    shift
    command="costate-graph $*"
    "$graph" "$@" >"$work/out" 2>"$work/err"
    actual=$?
    [ "$actual" = "$status" ] || failed "$command: exit $actual, not $status: $(cat "$work/err")"
}

# is out|err TEXT checks all that the last run printed there.
is() {
    [ "$(cat "$work/$1")" = "$2" ] || failed "$command: std$1 is not '$2' but: $(cat "$work/$1")"
}

out_of_date() {
    failed "$1 is not what the tool gives. To update it: REWRITE=1 sh $0 $arguments"
}

# same_as EXPECTED ACTUAL compares two files.
same_as() {
    if [ -n "${REWRITE:-}" ]; then
        cp "$2" "$1"
    elif ! diff -u "$1" "$2"; then
        out_of_date "$1"
    fi
}

# one_unit FILE... writes $work/unit.cpp, which includes them all, so that headers are read once.
one_unit() {
    for file; do echo "#include \"$(realpath "$file")\""; done >"$work/unit.cpp"
}

finish() {
    [ "$failures" = 0 ]
}
