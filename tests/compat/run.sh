#!/usr/bin/env bash
# run.sh LEAVEN COMMAND...
# COMMAND runs leaven-compat. Each release's bytecode must give that release's hashes, and so must its recipes, compiled
# anew with LEAVEN.
set -euo pipefail
export LC_ALL=C

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for release in "$(dirname "$0")"/*/; do
  "${@:2}" <"$release/samples.lvb" | diff "$release/hashes.txt" -
  "$1" compile "$release"/recipes/*/*.recipe --compress none -o "$scratch/anew.lvb" >/dev/null
  cmp -s "$release/samples.lvb" "$scratch/anew.lvb" || "${@:2}" <"$scratch/anew.lvb" | diff "$release/hashes.txt" -
  echo "$(wc -l <"$release/hashes.txt") hashes are as $(basename "$release") gave them"
done
