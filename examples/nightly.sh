#!/bin/sh
# Usage: nightly.sh STATE [options of clcts run]
#
# Keeps the baseline and the last two runs in the folder STATE. Exits as `clcts run` does.
set -u
state=${1:?usage: nightly.sh STATE [options of clcts run]}
shift
mkdir -p "$state" || exit 3
tonight=$state/tonight previous=$state/previous baseline=$state/baseline.csv

# The marker outlives a run that was killed, or that the machine did not survive.
if [ -e "$state/running" ] && [ -e "$tonight/journal.jsonl" ]; then
    clcts resume "$tonight"
    status=$?
fi
# Resume refuses a changed driver with 2, and a new run is then what is wanted.
if [ "${status:-2}" = 2 ]; then
    if [ -e "$tonight/results.json" ]; then
        rm -rf "$previous" && mv "$tonight" "$previous"
    fi
    [ -e "$baseline" ] && set -- --baseline "$baseline" "$@"
    touch "$state/running"
    clcts run --out "$tonight" --force "$@"
    status=$?
fi
[ "$status" -lt 128 ] && [ -e "$tonight/results.json" ] && rm -f "$state/running"
[ "$status" -le 1 ] || exit "$status"

if [ -e "$previous" ]; then
    clcts diff "$previous" "$tonight"
    clcts report "$previous" "$tonight" --out "$state/changes.html"
fi
[ -e "$baseline" ] || clcts baseline "$tonight" --out "$baseline"
exit "$status"
