#!/usr/bin/env bash
# hashes.sh LEAVEN COMMAND...
# Compiles every sample with LEAVEN, pipes the pack to COMMAND, and compares what that prints with expected.txt.
# After a change that is meant to alter pixels, run it with LEAVEN_UPDATE=1 to write expected.txt anew.
set -euo pipefail
export LC_ALL=C

here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$1" compile "$here"/../../samples/*/*.recipe "$here"/extremes.recipe \
  "$here"/../interop/{atlas,meshes}.recipe --compress none -o "$scratch/all.lvb" >/dev/null
"${@:2}" <"$scratch/all.lvb" >"$scratch/found.txt"
if [ -n "${LEAVEN_UPDATE:-}" ]; then cp "$scratch/found.txt" "$here/expected.txt"; fi
diff "$here/expected.txt" "$scratch/found.txt"
echo "$(wc -l <"$scratch/found.txt") assets have the expected hashes"
