#!/usr/bin/env bash
# Runs the sample programs of the size preset: samples.sh LEAVEN SMALL_BUILD_FOLDER
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
PATH=$(cd "$(dirname "$1")" && pwd):$(cd "$2" && pwd):$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

leaven compile "$root/samples/materials/plate.recipe" -o plate.lvb >/dev/null
plate 7 | cmp - <("$(dirname "$(command -v leaven)")/leaven-minimal" plate.lvb 7)
if strings "$(command -v plate)" | grep -wE 'noise|bricks|blur|scatter|fracture'; then exit 1; fi

launcher "$root/samples/sprites/guns.recipe" 1..5 -o 'a b' | grep -c '^128x64' | grep -qx 5
if launcher missing.recipe 2>/dev/null; then exit 1; fi

# The pilot is a fair player, so it may lose. It must get through some of the dungeons.
wins=0
for seed in 1 2 3; do
  outcome=$(env -u DISPLAY dungeon --seed "$seed" --play 200 --screenshot "$seed.png")
  echo "seed $seed: $outcome"
  [[ $outcome != won* ]] || wins=$((wins + 1))
done
[ "$wins" -gt 0 ]
echo 'texture shot { out color = image("1.png") }' >shot.recipe
leaven shot.recipe --json | grep -q '"width":960,"height":600'
if dungeon --seed x 2>/dev/null || dungeon --screenshot missing/x.png 2>/dev/null; then exit 1; fi
echo "The sample programs work"
