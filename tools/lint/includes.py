"""Checks that every #include points the way that docs/architecture.md says: includes.py [ROOT]"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

INCLUDE = re.compile(r'\s*#\s*include\s*["<](.+?)[">]')
SUFFIXES = {".c", ".cpp", ".h", ".hpp", ".def", ".in"}

C_API = "runtime/include/leaven.h"
CPP_API = "runtime/include/leaven.hpp"
TOOL_FORMATS = {"formats/", "formats/manual.", "formats/files/", "formats/readers/"}
BELOW_TOOLS = TOOL_FORMATS | {"compiler/", "tools/common/", C_API, CPP_API}
INSIDE_RUNTIME = {"runtime/", "vm/"}

# What each layer may include besides itself. A file is in the layer that is the longest start of its path.
LAYERS: dict[str, set[str]] = {
    "formats/": set(),
    "formats/manual.": {"formats/"},
    "formats/files/": {"formats/", C_API},  # the mesh writers read its plain structs, and link no runtime
    "formats/readers/": {"formats/", "formats/files/"},
    "vm/": {"formats/"},
    C_API: set(),
    CPP_API: {C_API},
    "runtime/": {"formats/", "vm/", C_API},
    "compiler/": TOOL_FORMATS | {"vm/"},
    "tools/common/": {"formats/files/", C_API},
    "tools/preview/": {"formats/files/"},
    "tools/fit/": BELOW_TOOLS,
    "tools/cli/": BELOW_TOOLS | INSIDE_RUNTIME | {"tools/fit/", "tools/preview/"},
    "tools/editor/model/": BELOW_TOOLS | INSIDE_RUNTIME | {"tools/preview/"},
    "tools/editor/ui/": BELOW_TOOLS | {"tools/editor/model/"},
    "samples/": {C_API, CPP_API},
}

# A game links these with no C++ library, so they keep to headers whose use needs none.
GAME_LAYERS = {"formats/", "vm/", "runtime/", C_API}
GAME_HEADERS = {
    *"algorithm array atomic bit initializer_list limits new numeric span type_traits utility".split(),
    *"cmath cstddef cstdint cstdlib cstring stddef.h stdint.h".split(),
    *"arm_neon.h cpuid.h immintrin.h xmmintrin.h pthread.h zstd.h".split(),
}

WINDOW_LAYERS = {"tools/editor/ui/", "samples/"}
WINDOW_HEADER = re.compile(r"SDL|imgui|GL/")


def layer_of(name: str) -> str | None:
    starts = sorted(layer for layer in LAYERS if name.startswith(layer))
    return starts[-1] if starts else None


def own_file(root: Path, includer: Path, header: str) -> str | None:
    """Its path from the root, or None for a library's header or a generated one."""
    for folder in (includer.parent, root, root / "runtime/include"):
        if (folder / header).is_file():
            return Path(os.path.relpath(folder / header, root)).as_posix()
    return None


def is_allowed(layer: str, header: str, own: str | None) -> bool:
    if own is not None:
        return layer_of(own) in LAYERS[layer] | {layer}
    if layer in GAME_LAYERS:
        return header in GAME_HEADERS
    return layer in WINDOW_LAYERS or not WINDOW_HEADER.search(header)


def faults_in(root: Path, path: Path) -> Iterator[str]:
    name = path.relative_to(root).as_posix()
    layer = layer_of(name)
    if layer is None:
        yield f"{name}:1: error: it is in no layer; add its folder to tools/lint/includes.py"
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        found = INCLUDE.match(line)
        if found and not is_allowed(layer, found[1], own_file(root, path, found[1])):
            yield f"{name}:{number}: error: {layer.rstrip('/.')} may not include {found[1]}"


def faults_under(root: Path) -> list[str]:
    tops = sorted({layer.split("/")[0] for layer in LAYERS})
    paths = [path for top in tops for path in sorted((root / top).rglob("*")) if path.suffix in SUFFIXES]
    if not paths:
        return [f"{root}: error: it holds no sources"]
    return [fault for path in paths for fault in faults_in(root, path)]


if __name__ == "__main__":
    if len(sys.argv) > 2:
        sys.exit(__doc__)
    faults = faults_under(Path(sys.argv[1]) if len(sys.argv) == 2 else Path(__file__).resolve().parents[2])
    sys.exit("\n".join(faults) or 0)
