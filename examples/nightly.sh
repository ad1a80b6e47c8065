#!/bin/sh
# Usage: nightly.sh STATE [options of clcts run]
#
# Keeps the baseline and the last two runs in the folder STATE. Exits as `clcts run` does.
set -u
state=${1:?usage: nightly.sh STATE [options of clcts run]}
shift
mkdir -p "$state" || exit 3
tonight=$state/tonight previous=$state/previous baseline=$state/baseline.csv
rm -f "$state/changes.html" || exit 3

# The last run makes way first, so that nothing of it can be collected as tonight's.
if [ -e "$tonight/journal.jsonl" ]; then
    rm -rf "$previous" && mv "$tonight" "$previous" || exit 3
    # One that was cut off is finished for the record. It says nothing about tonight.
    if [ -e "$state/running" ]; then
        clcts resume -q "$previous" >/dev/null
        [ $? -lt 128 ] || exit 130
    fi
fi

[ -e "$baseline" ] && set -- --baseline "$baseline" "$@"
touch "$state/running"
clcts run --out "$tonight" --force "$@"
status=$?
[ "$status" -lt 128 ] && rm -f "$state/running"
[ "$status" -le 1 ] || exit "$status"

if [ -e "$previous" ]; then
    clcts diff "$previous" "$tonight"
    clcts report "$previous" "$tonight" --out "$state/changes.html"
fi
# A run that was stopped early, as by --max-time, would leave the other tests unguarded.
if [ ! -e "$baseline" ] && ! grep -q '^{"stopped"' "$tonight/journal.jsonl"; then
    # A second run of the same driver, on other data, shows which cases vary.
    clcts run --out "$state/again" --force "$@" --seed random
    again=$?
    [ "$again" -le 1 ] || exit "$again"
    [ "$again" -eq 0 ] || status=1
    clcts baseline "$tonight" "$state/again" --out "$baseline" >/dev/null || exit 3
fi
exit "$status"
