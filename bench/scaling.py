"""Times each kind of job at two sizes, and each refusal of tests/limits/runaways.recipe: scaling.py LEAVEN

It exits with 1 if a job grows faster than its size, memory grows with the seeds, or a refusal is slow or large."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
MOST_GROWTH = 15  # at ten times the size: a larger job misses the cache more often, and a quadratic one would give 100
MOST_GROWTH_OF_FLAT = 1.25


class Cost(NamedTuple):
    seconds: float  # of CPU, so that other programs matter less
    mib: float


class Job(NamedTuple):
    title: str
    size: int
    command: Callable[[int], str]  # it may first write the files that it needs
    flat: bool = False


def cost_of(command: str, expected_status: int = 0) -> Cost:
    # A child of Python would start with Python's own peak of memory, so `time` starts it.
    timed = f"/usr/bin/time -qo peak -f %M leaven {command}"
    child = subprocess.Popen(timed, shell=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) != expected_status:
        sys.exit(f"leaven {command} did not exit with {expected_status}")
    return Cost(usage.ru_utime + usage.ru_stime, int(Path("peak").read_text()) / 1024)


def saved(name: str, text: str) -> str:
    Path(name).write_text(text)
    return name


def statements(count: int) -> str:
    lines = "".join(f"  d{i} = 0..1\n  if d{i} > 0.5 {{ x = x + d{i} * u }}\n" for i in range(count // 2))
    return saved("long.recipe", f"texture long {{\n  size 8\n  x = 0\n{lines}  out x\n}}\n")


def assets(count: int) -> str:
    text = "".join(f"c{i} = 0..1\ntexture t{i} {{ size 4; out x = noise() * c{i} }}\n" for i in range(count))
    return saved("many.recipe", text)


def pack(count: int) -> str:
    cost_of(f"compile {assets(count)} -o many.lvb")
    return "many.lvb"


def flock(count: int) -> str:
    side = 2 * count**0.5
    rules = "separate(); align(); cohere()"
    return saved("flock.recipe", f"crowd flock {{ arena({side}, {side}); group birds({count}) {{ {rules} }} }}")


def requests(count: int) -> str:
    return saved("requests", "".join(f'{{"path": "{GUNS}", "seeds": {seed}, "size": 32}}\n' for seed in range(count)))


GUNS = "samples/sprites/guns.recipe"
BRICKS = "samples/materials/bricks.recipe"
JOBS = [
    Job("statements: compile", 4000, lambda n: f"compile {statements(n)} -o long.lvb"),
    Job("statements: fmt", 4000, lambda n: f"fmt {statements(n)}"),
    Job("statements: check", 4000, lambda n: f"check {statements(n)} --seed-count 10 --threads 1"),
    Job("assets: compile", 3000, lambda n: f"compile {assets(n)} -o many.lvb"),
    Job("assets: fmt", 3000, lambda n: f"fmt {assets(n)}"),
    Job("assets: check", 3000, lambda n: f"check {assets(n)} --seed-count 1 --threads 1"),
    Job("assets: load one", 3000, lambda n: f"render {pack(n)} --asset t0 -o out"),
    Job("assets: render all", 3000, lambda n: f"render {pack(n)} -o out --threads 1"),
    Job("seeds: render", 1000, lambda n: f"render {GUNS} 1..{n} --size 32 -o out --threads 1", flat=True),
    Job("seeds: serve", 1000, lambda n: f"serve --threads 1 <{requests(n)}", flat=True),
    Job("seeds: atlas", 300, lambda n: f"atlas {GUNS} 1..{n} --size 64 -o out --threads 1"),
    Job("pixels: render", 1 << 20, lambda n: f"render {BRICKS} --size {int(n**0.5)} --format raw -o out --threads 1"),
    Job("agents: simulate", 10000, lambda n: f"simulate {flock(n)} --from 1s --to 1s -o flock.csv --threads 1"),
]


def scales(job: Job) -> bool:
    small, large = (min(cost_of(job.command(size)) for _ in range(2)) for size in (job.size, 10 * job.size))
    slower, larger = large.seconds / small.seconds, large.mib / small.mib
    good = slower < MOST_GROWTH and larger < (MOST_GROWTH_OF_FLAT if job.flat else 10)
    print(f"{job.title:20} {job.size:8} {small.seconds:5.2f} s {small.mib:4.0f} MiB, and at ten times "
          f"{large.seconds:5.2f} s {large.mib:4.0f} MiB: {slower:4.1f}x, {larger:3.1f}x{'' if good else '  FAILS'}")
    return good


def is_refused_soon(kind: str, name: str) -> bool:
    command = "simulate -o refused.csv" if kind == "crowd" else "render -o out"
    cost = cost_of(f"{command} runaways.lvb --asset {name} --threads 1", expected_status=1)
    good = cost.seconds < 1 and cost.mib < 256
    print(f"{name:20} is refused in {cost.seconds:4.2f} s and {cost.mib:3.0f} MiB{'' if good else '  FAILS'}")
    return good


def main() -> bool:
    runaways = ROOT / "tests/limits/runaways.recipe"
    Path("samples").symlink_to(ROOT / "samples")
    cost_of(f"compile {shlex.quote(str(runaways))} -o runaways.lvb")
    names = re.findall(r"^(texture|sprite|mesh|crowd) (\w+)", runaways.read_text(), re.MULTILINE)
    return all([scales(job) for job in JOBS] + [is_refused_soon(kind, name) for kind, name in names])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    os.environ["PATH"] = f"{Path(sys.argv[1]).resolve().parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        sys.exit(0 if main() else 1)
