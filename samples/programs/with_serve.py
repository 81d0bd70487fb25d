"""Asks `leaven serve` for variants, and reads them from shared memory: with_serve.py guns.recipe 1..100"""

import json
import mmap
import subprocess
import sys
from dataclasses import dataclass
from typing import Any


@dataclass
class Image:
    facts: dict[str, Any]
    pixels: memoryview  # the next request overwrites these, unless it says keep=True


class Server:
    """One `leaven serve`. It ends with this process, however that ends, since its input then closes."""

    def __init__(self, command: str = "leaven") -> None:
        self.process = subprocess.Popen([command, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.shared = memoryview(b"")

    def expand(self, path: str, **request: object) -> list[Image]:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(json.dumps({"path": path, **request}).encode() + b"\n")
        self.process.stdin.flush()
        answer = json.loads(self.process.stdout.readline() or '{"error": "the server has ended"}')
        if "error" in answer:
            raise ValueError(answer["error"])
        if answer["file_size"] > len(self.shared):
            with open(answer["file"], "rb") as file:
                self.shared = memoryview(mmap.mmap(file.fileno(), answer["file_size"], access=mmap.ACCESS_READ))
        return [Image(facts, self.shared[facts["offset"] :][: facts["size"]]) for facts in answer["images"]]

    def close(self) -> None:
        self.process.communicate()


def main(path: str, seeds: list[str]) -> None:
    server = Server()
    try:
        for image in server.expand(path, seeds=seeds or None):
            mean = sum(image.pixels) / len(image.pixels)
            print("{asset} {output} {seed}: {width}x{height},".format(**image.facts), f"mean {mean:.1f}")
    except ValueError as fault:
        sys.exit(str(fault))
    finally:
        server.close()


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])
