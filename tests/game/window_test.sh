#!/usr/bin/env bash
# Plays the built game with real keys and clicks, and checks its command line. Needs a display of its own.
# Usage: window_test.sh CAROM_ARCADE ASSETS SECOND_BACKEND
set -euo pipefail
arcade=$1 assets=$2 second=$3
folder=$(mktemp -d)
pid=
trap '[ -z "$pid" ] || kill "$pid"; rm -rf "$folder"' EXIT
cd "$folder"

fail() { echo "FAILED: $*" >&2; exit 1; }
expect() { grep -qE -- "$2" "$1" || fail "$1 lacks $2: $(head -c 600 "$1")"; }
await() {
    for _ in $(seq 600); do "$@" && return; sleep 0.1; done
    fail "gave up waiting for: $*"
}
# Saves the scene as now.json. The game takes input in order, so it has also seen all earlier keys by then.
look() { xdotool key F5; await test -e "$1-1.scene.json"; mv "$1-1.scene.json" now.json; }
press() { xdotool key "$2"; look "$1"; }
click() { xdotool mousemove "$2" "$3" click 1; look "$1"; }
count() { { grep -oE "\"name\": ?\"$1\"" now.json || true; } | wc -l; }
sees() { look "$1"; [ "$(count "$2")" -gt 0 ]; }
to_title() { press "$1" Escape; press "$1" Up; press "$1" Return; }

"$arcade" --seed 1 --save-folder . >result.json 2>errors.txt &
pid=$!
await xdotool search --onlyvisible --name '^Carom$' windowmove 0 0 windowfocus
xdotool mousemove 900 60

press arcade Return
[ "$(count ship)" = 1 ] && [ "$(count shot)" = 0 ] || fail "Enter did not start a new game"
xdotool mousedown 1
await sees arcade shot
xdotool mouseup 1

press arcade p
mv now.json frozen.json
look arcade
cmp -s now.json frozen.json || fail "P did not freeze the game"
xdotool key n
await eval 'look arcade; ! cmp -s now.json frozen.json'
to_title arcade

click balls 640 329
[ "$(count ball)" = 20 ] || fail "a click on Balls did not give 20 balls"
xdotool key Up
await eval 'look balls; [ "$(count ball)" = 50 ]'
for key in F1 F2 F3 F4; do press balls $key; done
to_title balls

xdotool mousemove 640 513 click 1
await eval '! kill -0 $pid 2>/dev/null'
wait $pid || fail "Quit gave exit status $?"
pid=
expect result.json "\"backend\": \"$second\".*\"games\": 2.*\"screen\": \"title\", \"broad_phase\": \"pairwise\""
[ ! -s errors.txt ] || fail "it printed: $(cat errors.txt)"

for mode in arcade balls billiards duel pile pinball; do
    "$arcade" --mode $mode --backend "$second" --autoplay --frames 120 --overlay --screenshot $mode.png >result.json
    expect result.json "^\{\"mode\": \"$mode\", \"backend\": \"$second\", \"frames\": 120, .*\}$"
    [ "$(wc -c <$mode.png)" -gt 20000 ] || fail "$mode.png is nearly blank"
done

refuses() {
    local cause=$1 status=0
    shift
    DISPLAY= "$arcade" "$@" 2>errors.txt || status=$?
    [ $status = 2 ] || fail "$* gave exit status $status"
    expect errors.txt "$cause"
}
cp -R "$assets" incomplete
rm incomplete/arcade/boss-claw.png
refuses 'arcade/boss-claw.png' --assets incomplete --frames 1
refuses 'chipmunk.*carom' --backend chipmunk --frames 1
refuses 'whole number' --frames -1
refuses 'no display'
