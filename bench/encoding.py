"""Prints what the sample materials take as bytecode: encoding.py LEAVEN"""
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

MATERIALS = Path(__file__).parent.parent / "samples/materials"


def main(leaven: str) -> None:
    def output(*arguments: str | Path) -> str:
        return subprocess.run([leaven, *arguments], check=True, capture_output=True, text=True).stdout

    groups = {title: set(names.split()) for title, names in re.findall(r"^(\S.*)\n  (.*)$", output("help"), re.M)}
    functions = groups.pop("Maths") - {"smoothstep", "pow", "length"}
    del groups["Arithmetic and logic"], groups["Random values"]
    operators = {"smoothstep", "random"}.union(*groups.values())

    sizes: dict[str, list[int]] = {"none": [], "plain": [], "zstd": []}
    instructions: list[str] = []
    with tempfile.TemporaryDirectory() as folder:
        pack = Path(folder) / "material.lvb"
        for recipe in MATERIALS.glob("*.recipe"):
            for form, found in sizes.items():
                output("compile", recipe, "--compress", form, "-o", pack)
                found.append(pack.stat().st_size)
            instructions += re.findall(r"^ +\d+  .{20}   +(\w+)", output("inspect", pack), re.M)

    strictly = sum(name in operators for name in instructions)
    loosely = strictly + sum(name in functions for name in instructions)
    print(f"{len(instructions)} instructions, of which {strictly} are operators, or {loosely} with max, sin and such")
    for form, found in sizes.items():
        print(f"--compress {form:<5}  median {statistics.median(found):5.1f} B, "
              f"{sum(found) / strictly:4.1f} or {sum(found) / loosely:4.1f} B for each operator")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
