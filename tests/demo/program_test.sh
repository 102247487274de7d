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

# holds WHAT COMMAND... counts a failure unless the command succeeds.
holds() {
    what=$1
    shift
    if ! "$@"; then
        echo "FAILED: $what"
        failures=$((failures + 1))
    fi
}

# No file takes the place of a standard stream that is closed.
record() { "$demo" --headless --seconds 3 --script walk.txt --record "$@"; }
record usual.txt >usual_out.txt
record closed.txt >&- 2>err.txt
holds "a closed standard output is an error" [ $? = 1 ]
holds "the error names it" grep -q 'cannot write standard output: Bad file descriptor' err.txt
holds "the transcript stays out of the recording" [ "$(grep -c bomb closed.txt)" = 0 ]
record closed.txt <&- >&- 2>&-
holds "closing all three is an error" [ $? = 1 ]
holds "nothing printed reaches the recording" [ "$(grep -c -e bomb -e cannot closed.txt)" = 0 ]
record closed.txt <&- >out.txt 2>&-
holds "a play needs no standard input or error" [ $? = 0 ]
holds "the recording is as usual" [ "$(grep -v '^#' usual.txt)" = "$(grep -v '^#' closed.txt)" ]
holds "the transcript is as usual" cmp usual_out.txt out.txt
"$demo" --headless --script /dev/stdin <&- >out.txt 2>err.txt
holds "a closed standard input is not an empty script" [ $? = 2 ]

# The fuse is lit at 0.767 s, and one process hands the rest of it to the next.
expect 0 "" --headless --script walk.txt --seconds 1.5 --save fuse.save
expect 0 "" --headless --load fuse.save --seconds 1.266
holds "only the blast is printed" [ "$(cat out.txt)" = '2.767 bomb Boom!' ]
expect 2 "costate-demo: cannot load walk.txt: it is not a save; F5 and --save write those" \
    --headless --load walk.txt
expect 1 "costate-demo: cannot write no/a.save: No such file or directory" --headless --save no/a.save
holds "that is found before the play" [ ! -s out.txt ]

# A limit on the size of files stands in for a disk that fills up during the write.
mkdir saves
cp fuse.save saves/a.save
message=$(trap '' XFSZ && ulimit -f 1 &&
    "$demo" --headless --load saves/a.save --save saves/a.save --seconds 1 2>&1)
holds "a failed write is an error" [ $? = 1 ]
holds "the error says why" [ "$message" = "costate-demo: cannot write saves/a.save: File too large" ]
holds "the previous save is whole" cmp fuse.save saves/a.save
holds "nothing is left beside it" [ "$(ls -A saves)" = a.save ]

ln -s a.save saves/link
chmod 600 saves/a.save
expect 0 "" --headless --load saves/link --save saves/link --seconds 1
holds "a save leaves a link as it is" [ -L saves/link ]
holds "and its file as private as it was" [ -n "$(find saves/a.save -perm 600)" ]
expect 0 "" --headless --load saves/a.save --seconds 0.3
printed '2.767 bomb Boom!'
ln -s new.save saves/early_link
expect 0 "" --headless --save saves/early_link --seconds 1
holds "a save follows a link to a file that is not there yet" [ -s saves/new.save ]

if [ -c /dev/zero ]; then
    expect 2 "costate-demo: /dev/zero: the script is larger than the limit of 16 MiB" \
        --headless --script /dev/zero
fi
if [ -c /dev/full ]; then
    ln -s /dev/full full.dot
    for option in --record --diagram --trace --save; do
        expect 1 "costate-demo: cannot write full.dot: No space left on device" \
            --headless --seconds 1 $option full.dot
    done
    out=/dev/full
    for option in --headless --help; do
        expect 1 "costate-demo: cannot write standard output: No space left on device" $option
    done
fi
[ $failures = 0 ]
