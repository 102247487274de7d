#!/bin/sh
# Real key presses, in a real window, on a private X server.
# Usage: window_test.sh PATH_TO_COSTATE_DEMO
#
# Nothing here depends on speed: the game is paused and walked a tick at a time, and each later
# step waits for the line that the one before it causes.
set -u
demo=$1
for tool in Xvfb xdotool; do
    if ! command -v $tool >/dev/null; then
        echo "skipped: $tool is not installed"
        exit 77
    fi
done

work=$(mktemp -d)
cd "$work" || exit 1
server='' game=''
trap 'kill $game $server 2>/dev/null; wait; rm -rf "$work"' EXIT
trap 'exit 1' INT TERM

fail() {
    echo "FAILED: $1"
    tail -n 40 ./*.txt
    exit 1
}

# eventually WHAT COMMAND... retries the command for a minute.
eventually() {
    what=$1
    shift
    tries=0
    until "$@" >/dev/null 2>&1; do
        tries=$((tries + 1))
        [ $tries -lt 600 ] || fail "$what"
        sleep 0.1
    done
}

printed() { [ "$(grep -c -e "$2" played.txt)" -ge "$1" ]; }
quit() { grep -q -e --seconds recording.txt; }
step_to_menu() { xdotool mousemove 570 82 click 1 && printed 2 ' menu open$'; }
rewind_to_start() {
    xdotool keydown BackSpace sleep 1 keyup BackSpace
    awk '/press rewind/ { from = $1 } /release rewind/ { held += $1 - from } END { exit held < 3.05 }' \
        recording.txt
}

Xvfb -displayfd 3 -screen 0 1280x720x24 -nolisten tcp -noreset 3>display.txt 2>server.txt &
server=$!
eventually "Xvfb did not start" test -s display.txt
DISPLAY=:$(cat display.txt)
# Mesa keeps memory until the process ends, and unloads the code that LeakSanitizer would name.
ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0
export DISPLAY ASAN_OPTIONS

has_debugger=yes tools='--inspect --debug'
"$demo" --debug --seconds 0 2>&1 | grep -q 'without Dear ImGui' && has_debugger=no tools=--inspect

"$demo" --fps 10 --record recording.txt --screenshot last.png >played.txt 2>errors.txt &
game=$!
eventually "no window opened" xdotool search --onlyvisible --name '^costate$' windowfocus --sync

# Ten steps of 0.4 units end 2 units from the bomb.
xdotool key p key r keydown d key --repeat 10 period keyup d key F1 key p
eventually "the bomb did not go off" printed 1 '^2.800 bomb Boom!$'

# In a pause, hold Backspace until all three seconds are undone, and let the blast happen again.
xdotool key p key r keydown Right key --repeat 10 period keyup Right key --repeat 20 period
eventually "the bomb did not go off after a restart" printed 2 '^2.800 bomb Boom!$'
eventually "Backspace did not rewind in a pause" rewind_to_start
xdotool keydown Right key --repeat 10 period keyup Right key --repeat 20 period
eventually "the bomb did not come back" printed 3 '^2.800 bomb Boom!$'

# Save with 1 s of the fuse left, and load after the blast. The recording replays this too.
xdotool key r keydown d key --repeat 10 period keyup d key --repeat 8 period key F5
xdotool key --repeat 10 period key F9 key --repeat 10 period
eventually "the bomb did not go off after a load" printed 5 '^2.800 bomb Boom!$'
[ -s garden.save ] || fail "F5 wrote no file"

xdotool key Tab key j key period
eventually "the knight did not attack" printed 1 '^0.000 combat attack$'
# Going on forgets a key that was tapped in the pause, but not one that is held.
xdotool key i keydown a key p key p keyup a
xdotool key Tab key Tab key Tab mousemove 640 300 click 1 key period
xdotool key Tab key Return key period key m key period key j key period key k key period
eventually "the keep's hero did not swing" printed 1 '^0.300 hero smash$'
# The debugger's Step button plays a tick of the pause, if the demo was built with it.
if [ $has_debugger = yes ]; then
    xdotool key F2 key m
    eventually "the debugger did not step" step_to_menu
fi
xdotool key F9
eventually "a missing save was not reported" grep -q 'cannot read keep.save' errors.txt
xdotool key Escape
eventually "Esc did not quit" quit
wait $game || fail "the demo exited with $?"
game=''

printed 1 '^0.000 flytrap10000 open$' || fail "Tab did not reach the swarm"
grep -q 'press left' recording.txt || fail "a key that was held through a pause was lost"
! grep -q 'press defend' recording.txt || fail "a key that was tapped in a pause was played after it"
[ "$(head -c 4 last.png | tail -c 3)" = PNG ] || fail "the screenshot is not a PNG"
seconds=$(sed -n 's/.*--seconds //p' recording.txt)
"$demo" --headless --fps 10 --script recording.txt --seconds "$seconds" >replayed.txt ||
    fail "the recording was refused"
cmp played.txt replayed.txt || fail "the replay differs from the play"

for scene in garden knight arena heroine keep; do
    for tool in $tools; do
        "$demo" $scene --headless $tool --seconds 3.2 --screenshot $scene.png >/dev/null ||
            fail "$scene could not be drawn with $tool"
    done
done

"$demo" --font recording.txt 2>errors.txt
[ $? = 2 ] && grep -q 'cannot read recording.txt as a font' errors.txt || fail "a bad font was taken"
if [ -c /dev/full ]; then
    ln -s /dev/full full.png
    "$demo" --seconds 0 --screenshot full.png >/dev/null 2>errors.txt
    [ $? = 1 ] && grep -q 'cannot write full.png' errors.txt || fail "a full disk went unnoticed"
fi
