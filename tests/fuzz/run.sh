#!/usr/bin/env bash
# run.sh LEAVEN FOLDER NAME
# Seeds the corpus FOLDER/NAME, and runs FOLDER/fuzz-NAME on it for FUZZ_SECONDS. A finding is left in FOLDER.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
leaven=$1
folder=$(cd "$2" && pwd)
corpus=$folder/$3
mkdir -p "$corpus"

for recipe in "$here"/../../samples/*/*.recipe "$here"/../{interop,language,platform}/*.recipe; do
  grep -qE '^(texture|sprite|mesh|crowd|keep) ' "$recipe" || continue # a library compiles to nothing
  seed=$corpus/$(basename "$recipe" .recipe)
  case $3 in
    recipe | syntax) cp "$recipe" "$seed" ;;
    pack) for compression in plain none zstd; do
      "$leaven" compile "$recipe" --compress "$compression" -o "$seed-$compression" >/dev/null
    done ;;
    payload)
      "$leaven" compile "$recipe" --compress plain -o "$folder/pack.lvb" >/dev/null
      tail -c +9 "$folder/pack.lvb" >"$seed"
      ;;
  esac
done
if [ "$3" = recipe ] || [ "$3" = syntax ]; then cp "$here"/../errors/*.recipe "$corpus"; fi
if [ -d "$here/seeds/$3" ]; then cp "$here/seeds/$3"/* "$corpus"; fi

# The compiler runs quilts at the usual budgets, and a second of that takes most of a minute here.
"$folder/fuzz-$3" -max_total_time="${FUZZ_SECONDS:-600}" -timeout=60 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
  -entropic_scale_per_exec_time=1 -artifact_prefix="$folder/$3-" "$corpus"
