"""Joins the runtime into leaven.h and leaven.cpp: amalgamate.py FOLDER"""

import re
import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OWN_INCLUDE = re.compile(r'^#include "(.+)".*\n', re.MULTILINE)

# What such a file makes visible would stay so for all after it, so these come last. The threaded ones end the
# file, since a header that they were first to include could be left out with them.
OPENS_NAMESPACE = re.compile(r"^using (namespace |one_lane::)", re.MULTILINE)
THREADED = {"background.cpp", "pool.cpp"}

OPENING = """\
// Leaven's runtime in one file. Compile it as C++20, beside leaven.h. It is generated, so do not edit it.
//
//   LEAVEN_NO_THREADS   leaves out the pool and the background thread, which need POSIX threads
//   LEAVEN_WITH_ZSTD    reads compressed packs, with libzstd
//   LEAVEN_SMALL        leaves out the text of errors
//
{licence}

#include "leaven.h"

#if defined(__GNUC__) && defined(__AVX2__)
#define LEAVEN_SOLE_SIMD avx2
#elif defined(__GNUC__)
#define LEAVEN_SOLE_SIMD baseline
#else
#define LEAVEN_SOLE_SIMD one_lane
#endif

#if !defined(LEAVEN_NO_THREADS) && (defined(_MSC_VER) || defined(__wasm__))
#define LEAVEN_NO_THREADS
#endif
"""

# The VM folds constants on one lane, the runtime uses four, and the kernels use as many as there are.
WIDER = """
#if {condition}
#undef LEAVEN_SIMD
#undef LEAVEN_LANES
#define LEAVEN_SIMD {name}
{headers}
#endif
"""


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def has_lanes(path: Path) -> bool:
    return "LEAVEN_SIMD" in read(path).replace("LEAVEN_SIMD_", "")


def expanded(path: Path, seen: set[Path]) -> str:
    """A header stands only where it is first included. A .def is a list that each includer reads its own way."""
    if path in seen:
        return ""
    if path.suffix != ".def":
        seen.add(path)
    text = read(path).replace("#pragma once\n", "")
    return OWN_INCLUDE.sub(lambda found: "" if found[1] == "leaven.h" else expanded(ROOT / found[1], seen), text)


def section(path: Path, seen: set[Path]) -> str:
    text = f"\n// ---- {path.relative_to(ROOT).as_posix()} ----\n{expanded(path, seen)}"
    return f"\n#if !defined(LEAVEN_NO_THREADS){text}#endif\n" if path.name in THREADED else text


def amalgamation() -> str:
    folders = [ROOT / "vm", ROOT / "runtime"]
    format_core = [path for path in sorted(ROOT.glob("formats/*.cpp")) if path.name != "manual.cpp"]
    sources = format_core + [path for top in folders for path in sorted(top.rglob("*.cpp"))]
    lane_headers = [path for path in sorted((ROOT / "vm").rglob("*.hpp")) if has_lanes(path)]
    licence = "\n".join(f"// {line}".rstrip() for line in read(ROOT / "LICENSE").splitlines())

    seen: set[Path] = set()
    text = OPENING.format(licence=licence) + section(ROOT / "formats/strict_float.hpp", seen)
    kernels = [path for path in sources if has_lanes(path)]
    opening = [path for path in sources if OPENS_NAMESPACE.search(read(path)) and path not in kernels]
    last = sorted(opening, key=lambda path: path.name in THREADED)
    for path in lane_headers + [path for path in sources if path not in kernels + last]:
        text += section(path, seen)

    def widened(condition: str, name: str, first: str = "") -> str:
        seen.difference_update(lane_headers)
        headers = first + "".join(section(path, seen) for path in lane_headers)
        return WIDER.format(condition=condition, name=name, headers=headers)

    text += widened("defined(__GNUC__)", "baseline")
    text += "".join(section(path, seen) for path in kernels if ROOT / "runtime" in path.parents)
    text += widened("defined(__GNUC__) && defined(__AVX2__)", "avx2", "#define LEAVEN_EIGHT_LANES\n")
    return text + "".join(section(path, seen) for path in kernels + last)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "runtime/include/leaven.h", folder)
    (folder / "leaven.cpp").write_text(amalgamation(), encoding="utf-8")
