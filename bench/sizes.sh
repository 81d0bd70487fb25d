#!/usr/bin/env bash
# Prints what the size preset's programs take: sizes.sh SMALL_BUILD_FOLDER SMALL_WASM_BUILD_FOLDER
set -euo pipefail
small=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Linked function by function and not as a whole, so that one operator's share can be told.
code_with() {
  cc -fno-lto -no-pie -nostartfiles -Wl,--gc-sections,-e,leaven_expand,-u,leaven_load_with,-u,leaven_context_create \
    "${@/#/-Wl,-u,leaven_operator_}" "$small/runtime/libleaven_runtime.a" "$small/vm/libleaven_vm.a" -o "$scratch/probe"
  size "$scratch/probe" | awk 'NR == 2 { print $1 + $2 }'
}
operators_in() { sed -n 's/^extern const leaven_operator leaven_operator_\(.*\);$/\1/p' "$1"; }

core=$(code_with)
echo "Bytes that each of the dungeon's operators adds alone to a core of $core. They share much of it."
for operator in $(operators_in "$small/samples/dungeon/dungeon.leaven/pack.c"); do
  printf '%6d %s\n' $(($(code_with "$operator") - core)) "$operator"
done | sort -rn | pr -t -5 -w 115

printf '\n%-11s %9s %9s %10s %12s\n' program stripped xz operators 'bytes each'
for program in plate:programs/plate.leaven/plate_art.c dungeon:dungeon/dungeon.leaven/pack.c; do
  file=$small/${program%:*}
  bytes=$(wc -c <"$file")
  count=$(operators_in "$small/samples/${program#*:}" | wc -l)
  printf '%-11s %9d %9d %10d %12d\n' "${program%:*}" "$bytes" "$(xz -9e <"$file" | wc -c)" "$count" $((bytes / count))
done
zip -q -9 -j "$scratch/plate.zip" "$2/plate.wasm"
printf '%-11s %9d %9d as a zip\n\n' plate.wasm "$(wc -c <"$2/plate.wasm")" "$(wc -c <"$scratch/plate.zip")"

echo "The dungeon's art, on two threads"
"$small/dungeon-costs"
