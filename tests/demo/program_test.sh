#!/bin/sh
# The program itself, with no display: what it prints where, and how it exits.
# Usage: program_test.sh PATH_TO_COSTATE_DEMO
set -u
demo=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit 1
unset DISPLAY
failures=0

# expect STATUS STDERR [ARGUMENT...] runs the demo. Its standard output goes to $out.
out=out.txt
expect() {
    status=$1 message=$2
    shift 2
    "$demo" "$@" >"$out" 2>err.txt
    actual=$?
    if [ "$actual" != "$status" ] || [ "$(cat err.txt)" != "$message" ]; then
        echo "FAILED: costate-demo $*: exit $actual, not $status; stderr: $(cat err.txt)"
        failures=$((failures + 1))
    fi
}

printed() {
    if ! grep -q -x -e "$1" out.txt; then
        echo "FAILED: no line '$1' in: $(cat out.txt)"
        failures=$((failures + 1))
    fi
}

printf '0 press right\n1 release right\n' >walk.txt
printf '0 press right\n1 relase right\n' >typo.txt

expect 0 "" --version
printed 'costate-demo [0-9]*\.[0-9]*\.[0-9]*'
expect 0 "" --help
printed 'Usage: costate-demo .*'
expect 0 "" --headless --fps 10 --script walk.txt
printed '2.800 bomb Boom!'
expect 0 "costate-demo: there is no display to open, so this runs headless" --fps 10
printed '.* player fainted'
expect 1 "costate-demo: cannot write a.png: --screenshot needs a display; xvfb-run can give it one" \
    --headless --seconds 1 --screenshot a.png
expect 2 "costate-demo: '--fast' is not an option; --help lists them" --fast
expect 2 "costate-demo: typo.txt:2: 'relase' is not 'press' or 'release'; a line reads like \
'1.5 press left'" --headless --script typo.txt
expect 1 "costate-demo: cannot write no/r.txt: No such file or directory" --headless --record no/r.txt

if [ -c /dev/zero ]; then
    expect 2 "costate-demo: /dev/zero: the script is larger than the limit of 16 MiB" \
        --headless --script /dev/zero
fi
if [ -c /dev/full ]; then
    ln -s /dev/full full.dot
    for option in --record --diagram --trace; do
        expect 1 "costate-demo: cannot write full.dot: No space left on device" \
            --headless --seconds 1 $option full.dot
    done
    out=/dev/full
    for option in --headless --help; do
        expect 1 "costate-demo: cannot write standard output: No space left on device" $option
    done
fi
[ $failures = 0 ]
