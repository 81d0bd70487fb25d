"""usage: check.py LEAVEN

Holds docs/bytecode.md to the product, through a decoder that was written from that page and shares no code with Leaven.
"""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import container
import dense
import draws
import listing
import pages
from instructions import Program
from literals import single
from reader import Refused

RELEASE = Path(__file__).resolve().parents[1] / "compat" / "1.0"

# What the release's samples lack: `share`, a planar picture, a kept setting, and a model with every kind of entry.
RARITIES = {
    "map.recipe": "texture map { size 40; out color = rgb(u, v, noise()) }",
    "m.mtl": "newmtl skin\nmap_Kd map.png\n",
    "m.obj": "mtllib m.mtl\nusemtl skin\nv 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nv 1 1 1 1 1 1\n"
    "vt 0 0\nvt 1 0.5\nvn 0 0 1\nf 1/1/1 2/2/1 3/1/1\nf 2/2/1 4/1/1 3/2/1\n",
    "rare.recipe": """
        param n = 2 in int(1..5)
        texture marked { structural s = 0..1; out color = image("map.png") * s * n }
        mesh modelled { out mesh = model("m.obj") }
        keep held = marked(seed: 5, n: 3) { s = 0.25 }
    """,
}

# Each is a sound payload, and the nearest one that breaks the rule. 01 starts a constant, and 10 a function of one.
RULES = {
    "a body leaves a result": ("01 01 00", "01 02 00 6a"),
    "an operator has its operands": ("01 03 00 00 75", "01 02 00 75"),
    "an opcode is known": ("01 02 00 83", "01 03 00 73 ff"),
    "a mask has no further bit": ("01 05 00 00 00 8c 03", "01 05 00 00 00 8c 05"),
    "a copy stays in its routine": ("10 01 40", "10 01 41"),
    "a copy stays in its block": ("10 05 6e 01 00 01 40", "10 05 6e 00 00 01 40"),
    "a body pops only its own": ("10 05 00 68 02 40 78", "10 04 00 68 01 78"),
    "a switch has a body": ("01 05 00 70 01 01 00", "01 03 00 70 00"),
    "a call goes back": ("01 01 00 01 02 6b 00", "01 01 00 01 02 6b 01"),
    "limits are in order": ("12 ee 01 02 01 01", "12 ee 02 01 01 01"),
    "a picture has just its bytes": ("01 08 5f 06 03 02 01 01 00 2a", "01 08 5f 06 03 03 01 01 00 2a"),
    "a crowd is not turned": ("a4 20 e3 02 01 03 00 00 01 00", "a4 30 e3 02 01 03 00 01 00 01 00"),
}
AN_ASSET = "04 e1 02 01 02 00 01 00"  # without one, `inspect` lists nothing


def hex_of(block: str) -> bytes:
    return bytes.fromhex("".join(re.findall(r"^(?:[0-9a-f]{2}\b ?)+", block, flags=re.M)))


class FormatPage(unittest.TestCase):
    command: Path

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def leaven(self, *words: str | Path, check: bool = True) -> str:
        done = subprocess.run([self.command, *words], cwd=self.folder, capture_output=True, text=True)
        self.assertIn(done.returncode, [0] if check else [0, 1], done.stderr)
        return done.stdout

    def compile(self, recipe: str, compress: str) -> bytes:
        (self.folder / "a.recipe").write_text(recipe)
        self.leaven("compile", "a.recipe", "--compress", compress, "-o", "a.lvb")
        return (self.folder / "a.lvb").read_bytes()

    def inspect(self, pack: bytes) -> str:
        """Gives the listing, or nothing if the pack is refused. The budget ends the timings that would follow it."""
        (self.folder / "a.lvb").write_bytes(pack)
        return self.leaven("inspect", "a.lvb", "--max-steps", "1", check=False)

    def assert_listed_alike(self, pack: bytes) -> None:
        program = Program(container.payload(pack))
        self.assertTrue(program.instructions)
        self.assertEqual(listing.differences(program, self.inspect(pack))[:10], [])

    def test_the_forms_hold_one_payload(self) -> None:
        packs = [(RELEASE / "forms" / f"{name}.lvb").read_bytes() for name in ("plain", "zstd", "dense")]
        self.assertEqual([container.unwrap(pack)[0] for pack in packs], [0, 1, 2])
        self.assertEqual(container.wrap(container.payload(packs[2])), packs[0])
        self.assert_listed_alike(packs[0])

    def test_the_samples_decode_as_they_are_listed(self) -> None:
        self.assert_listed_alike((RELEASE / "samples.lvb").read_bytes())

    def test_so_does_what_they_lack(self) -> None:
        for name, text in RARITIES.items():
            (self.folder / name).write_text(text)
        self.leaven("render", "map.recipe", "--name", "map.png")
        plain = self.compile(RARITIES["rare.recipe"], "plain")
        self.assert_listed_alike(plain)
        self.assertEqual(container.wrap(container.payload(self.compile(RARITIES["rare.recipe"], "none"))), plain)

    def test_both_loaders_keep_the_rules(self) -> None:
        for rule, payloads in RULES.items():
            with self.subTest(rule):
                sound, broken = (container.wrap(bytes.fromhex(payload + AN_ASSET)) for payload in payloads)
                self.assert_listed_alike(sound)
                self.assertRaises(Refused, Program, container.payload(broken))
                self.assertEqual(self.inspect(broken), "")

    def test_the_worked_example_is_what_the_compiler_writes(self) -> None:
        recipe, plain = pages.blocks(pages.section("A worked example"))
        self.assertEqual(hex_of(plain), self.compile(recipe, "plain"))
        text = pages.section("The same in the dense form")
        pack = hex_of(pages.blocks(text)[0])
        self.assertEqual(pack, self.compile(recipe, "none"))
        decoder = dense.Decoder(container.unwrap(pack)[1])
        self.assertEqual(container.wrap(decoder.payload()), hex_of(plain))
        steps = [
            [s.table, f"{s.range:08X}", f"{s.value:08X}", str(s.total), f"{s.symbol:02X}", str(s.before), str(s.weight)]
            for s in decoder.steps[:8]
        ]
        self.assertEqual(pages.rows(text), steps)

    def test_the_worked_draw(self) -> None:
        path = draws.combine_name(0, "dot")
        bits = draws.bits(1, path, 0xCBB8)
        radius = draws.ranged(bits, single(0.1), single(0.37))
        for figure in (f"{path:016X}", f"{bits:016X}", f"{radius:.8f}"):
            self.assertIn(figure, pages.section("Its draw"))

    def test_draws_are_as_the_page_computes_them(self) -> None:
        pack = self.compile("sprite dot { size 1; export r = 0.1..0.37; out color = #fff }", "plain")
        (site,) = (made.site for made in Program(container.payload(pack)).instructions if made.site is not None)
        seeds = [*range(32), 2**64 - 1]
        lines = self.leaven("render", "a.lvb", *map(str, seeds), "--json").splitlines()
        path = draws.combine_name(0, "dot")
        self.assertEqual(
            [single(json.loads(line)["exports"]["r"]) for line in lines],
            [draws.ranged(draws.bits(seed, path, site), single(0.1), single(0.37)) for seed in seeds],
        )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    FormatPage.command = Path(sys.argv.pop()).resolve()
    unittest.main()
