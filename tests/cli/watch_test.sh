#!/bin/sh
# `carom view --watch` draws again when its file is saved, and keeps the last picture while the file is bad.
set -eu
folder=$(mktemp -d)
cd "$folder"

save() {
    echo '{"format": "carom-hitbox", "version": 1, "hitbox": {"shape": "box", "size": '"$1"'}}' >draft
    mv draft a.json
}

# Waits up to 20 s for a file to have this many lines.
await() {
    tries=0
    until [ "$(wc -l <"$1")" -ge "$2" ]; do
        tries=$((tries + 1))
        [ $tries -lt 200 ]
        sleep 0.1
    done
}

save '[10, 20]'
touch drawn.txt warned.txt
"$1" view a.json -o a.png --side 64 --watch >>drawn.txt 2>>warned.txt &
trap 'kill $!; rm -r "$folder"' EXIT
await drawn.txt 1
cp a.png first.png
save '[10,'
await warned.txt 1
cmp a.png first.png
save '[20, 10]'
await drawn.txt 2
! cmp -s a.png first.png
