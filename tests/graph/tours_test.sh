#!/bin/sh
# Every transition of every tour of the demo is an edge that the tool finds, and the demo passes
# --check. The tool warns of any transition that is no edge.
# Usage: tours_test.sh COSTATE_GRAPH COSTATE_DEMO BUILD_FOLDER DEMO_BUILD_FOLDER
. "$(dirname "$0")/common.sh"
demo=$2 build=$3 demo_build=$4

scenes=$("$demo" --help | sed -n '/^Scenes/,$ s/^  \([a-z][a-z]*\) .*/\1/p')
[ -n "$scenes" ] || failed "the demo's --help lists no scenes"
set --
for scene in $scenes; do
    "$demo" "$scene" --headless --count 200 --trace "$work/$scene.json" >/dev/null ||
        failed "the tour of $scene"
    grep -q to_qualified "$work/$scene.json" || failed "the tour of $scene has no transitions"
    set -- "$@" --taken "$work/$scene.json"
done

# The game and its views are two units, as they are in the build.
run 0 --check --format text "$@" -p "$build" "$demo_build"/CMakeFiles/*/Unity/*.cxx
cat "$work/err"
grep -q -x 'covered [1-9][0-9]* of [0-9]* edges ([0-9]*%)' "$work/err" || failed "no share covered"
[ "$(wc -l <"$work/err")" = 1 ] || failed "the tool warns"
! grep -F '(unknown)' "$work/out" || failed "an unknown target could stand for any transition"

finish
