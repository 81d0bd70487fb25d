#!/usr/bin/env bash
# Uses Leaven in each way that a game can, outside the checkout: run.sh BUILD_FOLDER
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "$1" && pwd)
scratch=$(mktemp -d)
trap 'wait; rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$root/tests/consumer" game
mv game/art "game/art work"
wall="game/art work/wall.recipe"

expect_wall() { "$@" | cmp - "$(leaven "$wall" 7 --format raw)"; }
quietly() {
  local log
  log=$("$@" 2>&1) || {
    echo "$log" >&2
    return 1
  }
}

# The flags of a host that wants all the speed that it can get. Linking with -ffast-math also flushes denormals.
hasty=(-O3 -march=native)
python3 "$root/tools/package/amalgamate.py" amalgamation
c++ -std=c++20 "${hasty[@]}" -c amalgamation/leaven.cpp -o amalgamation.o &
amalgamating=$!

echo "From the packages"
quietly cpack --config "$build/CPackConfig.cmake" -B packages
dpkg-deb --extract packages/*.deb deb
dpkg-deb --field packages/*.deb Depends | grep -q libpng
mkdir prefix
tar -xf packages/*.tar.gz -C prefix --strip-components 1
export PATH=$scratch/prefix/bin:$PATH
[ "$(deb/usr/bin/leaven --version)" = "$(leaven --version)" ]
man --warnings -l prefix/share/man/man1/leaven.1 2>warnings | grep -- --skip-existing >/dev/null
[ ! -s warnings ]
bash -n prefix/share/bash-completion/completions/leaven
zsh -n prefix/share/zsh/vendor-completions/_leaven
fish -c 'source prefix/share/fish/vendor_completions.d/leaven.fish; complete -C "leaven render --format k"' | grep ktx2 >/dev/null

quietly cmake -S game -B installed -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix"
quietly cmake --build installed
expect_wall installed/game
installed/game >before.raw
cmake --build installed | grep 'no work to do' >/dev/null
sleep 1
echo 'paint = #2040a0' >"game/art work/paint.recipe"
quietly cmake --build installed
expect_wall installed/game
if installed/game | cmp -s - before.raw; then
  echo "changing an import did not change the game" >&2
  exit 1
fi

echo "With pkg-config, and from Python"
leaven embed "$wall" -o art.c >/dev/null
libraries=$(dirname "$(find "$scratch/prefix" -name libleaven.so)")
for package in leaven leaven-shared; do
  read -ra flags < <(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs "$package")
  cc -Wall -Wextra -Wno-missing-field-initializers -Werror -I. game/game.c art.c "${flags[@]}" -o linked
  expect_wall env LD_LIBRARY_PATH="$libraries" ./linked
done
if readelf -d "$libraries/libleaven.so" | grep -E 'libstdc|libm\.'; then exit 1; fi
python3 "$root/samples/programs/with_ctypes.py" "$libraries/libleaven.so" installed/loose.lvb 7 |
  cmp - <("$build/leaven-minimal" installed/loose.lvb 7)
python3 -B "$root/samples/programs/with_serve.py" "$wall" 1..3 | grep -c 'wall color' | grep -qx 3

echo "From a git URL"
mkdir origin
tar -C "$root" --exclude=./build --exclude=./.git --exclude=node_modules -c . | tar -x -C origin
git -C origin init -q -b main
git -C origin add .
git -C origin -c user.name=test -c user.email=test@example.org commit -q -m Leaven
quietly cmake -S game -B fetched -G Ninja -DLEAVEN_URL="file://$scratch/origin" -DCMAKE_{C,CXX}_FLAGS="-O1 -march=native -ffast-math"
quietly cmake --build fetched --parallel "$(getconf _NPROCESSORS_ONLN)"
expect_wall fetched/game
"$root/tests/platform/hashes.sh" leaven fetched/hashes

echo "From the amalgamation"
wait "$amalgamating"
cc -I. -Iamalgamation -c game/game.c
c++ -Iamalgamation game.o -x c++ art.c -x none amalgamation.o -pthread -o joined
expect_wall ./joined
cc "${hasty[@]}" -ffast-math -DLEAVEN_ONLY_BEST -Iamalgamation "$root/tests/platform/hashes.c" amalgamation.o \
  -pthread -lstdc++ -lm -o hashes
"$root/tests/platform/hashes.sh" leaven ./hashes
for flag in -ffast-math -ffinite-math-only; do
  if c++ -std=c++20 "$flag" -E amalgamation/leaven.cpp >/dev/null 2>refusal; then exit 1; fi
  grep -q 'cannot give the same bits' refusal
done
