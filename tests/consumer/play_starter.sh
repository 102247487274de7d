#!/bin/sh
# Plays the starter game with real key presses, and checks the transitions that it prints.
# Usage: xvfb-run play_starter.sh PATH_TO_STARTER LOG_FILE [ITS CMAKE OPTIONS]
#
# Each step waits for the line that the one before it causes.
set -u
log=$2

fail() {
    echo "FAILED: $1"
    cat "$log"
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

waits_again() { [ "$(grep -c 'bomb enters waiting' "$log")" -ge 2 ]; }

cd "$(dirname "$log")" || exit 1
timeout 300 "$1" >"$log" 2>&1 &
game=$!
trap 'kill $game 2>/dev/null' EXIT
eventually "no window opened" xdotool search --onlyvisible --name '^starter$' windowfocus --sync

# The path ends beside the bomb, so it does not matter for how long the key is held.
xdotool keydown Right
eventually "the bomb did not go off" waits_again
xdotool keyup Right
case $* in *-DWITH_SAVES=ON*)
    xdotool key F5
    eventually "it did not save" grep -q '^saved' "$log"
    xdotool key F9
    eventually "it did not load" grep -q '^loaded' "$log"
esac
case $* in *-DWITH_DEBUGGER=ON*)
    eventually "the debugger has no window" xdotool search --onlyvisible --name '^debugger$'
esac
xdotool key Escape
wait $game || fail "the game exited with $?"

expected='player enters walking
bomb enters waiting
bomb enters fuse
bomb enters exploding
bomb enters waiting'
# SFML may print notes of its own, such as that there is no vertical sync.
[ "$(grep ' enters ' "$log" | head -n 5)" = "$expected" ] || fail "these are not its transitions:"
! grep -q 'no font' "$log" || fail "the inspector has no font"
