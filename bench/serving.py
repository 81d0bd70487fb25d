"""Times 100 variants from `leaven serve` against spawning and decoding PNGs: serving.py LEAVEN LAUNCHER"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from samples.programs.with_serve import Server

SEEDS = range(1, 101)
CASES = [("samples/sprites/guns.recipe", 128), ("samples/materials/bricks.recipe", 256)]


def best_of_three(work: Callable[[], object]) -> float:
    def timed() -> float:
        start = time.perf_counter()
        work()
        return 1000 * (time.perf_counter() - start)

    return min(timed() for _ in range(3))


def compare(launcher: str, path: str, size: int, folder: str) -> None:
    def serve(batches: list[str]) -> None:
        server = Server()
        for seeds in batches:
            for image in server.expand(path, seeds=seeds, size=size):
                bytes(image.pixels)  # a game copies them to its textures
        server.close()

    def spawn(batches: list[str]) -> None:
        for seeds in batches:
            subprocess.run([launcher, path, seeds, f"--size={size}", "-o", folder], check=True, stdout=subprocess.PIPE)

    for title, batches in [("one at a time", [str(seed) for seed in SEEDS]), ("all at once", [f"1..{len(SEEDS)}"])]:
        served = best_of_three(lambda: serve(batches))
        spawned = best_of_three(lambda: spawn(batches))
        print(f"{Path(path).stem} at {size}, {title}: {served:.0f} ms against {spawned:.0f}, {spawned / served:.1f}x")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    os.environ["PATH"] = f"{Path(sys.argv[1]).resolve().parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as scratch:
        for recipe, width in CASES:
            compare(sys.argv[2], recipe, width, scratch)
