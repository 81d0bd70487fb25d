"""A user's paths through the editor, in a real window: paths.py BUILD_FOLDER [TEST...]"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from driver import PATIENCE, Editor, display, until, xdotool
from PIL import Image

BUILD = Path(sys.argv[1])
WALL = "texture wall {\n  size 64\n  grit = noise(8)  // sand\n  out color = grit.ramp(#203040, #e0d0c0)\n}\n"


class Paths(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def start(self, *arguments):
        return self.enterContext(Editor(BUILD / "leaven-editor", self.folder, *arguments))

    def start_with(self, text):
        (self.folder / "r.recipe").write_text(text)
        return self.start("r.recipe")

    def start_from(self, sample):
        editor = self.start()
        editor.scroll_to(f"sample {sample}", "samples")
        editor.click(f"sample {sample}")
        return editor

    def leaven(self, *arguments, stdin=""):
        return subprocess.run([BUILD / "leaven", *arguments], cwd=self.folder, input=stdin, text=True, check=True,
                              stdout=subprocess.PIPE).stdout.split()

    def saved(self, editor, name="r.recipe"):
        editor.click("Save")
        if editor.shows("Save##file"):
            editor.click("Save##file")
        self.assertEqual(editor.title(), f"{name} - Leaven")
        return (self.folder / name).read_text()

    def test_from_new_to_a_saved_random_material_by_mouse_alone(self):
        editor = self.start()
        editor.click("Cancel")
        editor.click("New…")
        editor.click("sample material")
        editor.click("step material/lumps")
        editor.drag(editor.place("value/noise/gain"), editor.place("value/noise/gain", 0.25))
        editor.click("random/noise/cells")
        editor.click("value/noise/cells/most offset", 0.5)
        editor.click("step material/color")
        editor.click("value/ramp/stops/stop 2")
        editor.click("picker", 0.5, 0.3)
        editor.click("viewport", 0.02)
        editor.click("random/ramp/stops/stop 2")
        editor.click("Add a step")
        editor.click("row Colour")
        editor.click("row hsl")
        editor.click("random/hsl/hue")
        editor.click("Reroll")
        text = self.saved(editor, "material.recipe")

        self.assertIn("// Plain flagstones to start from.", text)
        self.assertRegex(text, r"noise\(cells: 8 \+ int\(-2\.\.5\), octaves: 7, gain: 0\.(49|5|51)\)")
        self.assertRegex(text, r"ramp\(#383026, #(\w{6})\.\.#\w{6}, #d0c4ac")
        self.assertIn(".hsl(hue: 0deg + (-20deg..20deg))", text)
        first, second = (Image.open(self.folder / name).convert("RGB")
                         for name in self.leaven("material.recipe", "1", "2", "--output", "color"))
        self.assertNotEqual(first.resize((1, 1)).tobytes(), second.resize((1, 1)).tobytes(), "its colour is random")

        editor.drag_by("above the text", 0, 120)
        editor.click("color##view")
        editor.click("1:1")
        self.assertTrue(editor.screenshot("picture").tobytes() == second.tobytes(), "the window shows these pixels")
        editor.click("File")
        editor.point(editor.place("menu Quit"))
        xdotool("click", 1)
        self.assertEqual(editor.process.wait(PATIENCE), 0)
        self.assertEqual(list(self.folder.glob(".state/*/*")), [])

    def test_steps_are_dragged_switched_renamed_and_undone(self):
        text = "texture wall {\n  size 64\n  grit = noise(8)\n  out color = grit.blur(0.01).invert()\n}\n"
        editor = self.start_with(text)
        editor.drag(editor.place("step wall/color/invert"), editor.place("step wall/color/blur"))
        editor.click("step wall/color/blur")
        editor.click("##on wall/color/blur")
        editor.click("step wall/grit")
        editor.click("Delete")
        self.assertTrue(editor.shows("failure"), "it is still read")
        editor.click("name")
        editor.type("sand")
        editor.key("Return")
        self.assertIn("sand@grit = noise(8)\n  out color = sand.invert()/* off: .blur(0.01) */", self.saved(editor))
        for _ in range(3):
            editor.key("ctrl+z")
        self.assertEqual(self.saved(editor), text)

    def test_typing_shows_errors_and_keeps_the_picture(self):
        editor = self.start_with(WALL)
        before = editor.screenshot("picture").crop((0, 60, 300, 300)).tobytes()
        editor.click("text", 0.9, 0.9)
        editor.type("x = oops")
        self.assertTrue(editor.shows("problem 6"))
        editor.key("Escape")
        self.assertEqual(self.saved(editor), WALL + "x = oops")
        editor.click("text", 0.9, 0.6)
        until("the typing to be undone", lambda: editor.key("ctrl+z") or not editor.shows("problem 6"))
        editor.type("// end")
        self.assertEqual(self.saved(editor), WALL + "// end")
        self.assertTrue(editor.screenshot("picture").crop((0, 60, 300, 300)).tobytes() == before)

    def test_the_text_box_keeps_odd_bytes_and_takes_a_long_reload(self):
        odd = b"// \xf0\x9f\x99\x82 caf\xe9\n"
        (self.folder / "r.recipe").write_bytes(odd)
        editor = self.start("r.recipe")
        editor.click("text", 0.9, 0.6)
        (self.folder / "r.recipe").write_bytes(odd + (WALL + "// padding\n" * 999).encode())
        editor.box("step wall/grit")
        editor.type("// end")
        editor.key("ctrl+s")
        kept = odd + (WALL + "// padding\n" * 999 + "// end").encode()
        self.assertEqual((self.folder / "r.recipe").read_bytes(), kept)

    def test_a_change_from_outside_reloads_or_asks(self):
        editor = self.start_with(WALL)
        (self.folder / "r.recipe").write_text(WALL.replace("grit", "sand"))
        editor.click("step wall/sand")
        editor.click("random/noise/cells")
        (self.folder / "r.recipe").write_text(WALL)
        editor.click("Keep mine##answer")
        self.assertIn("sand = noise(8 + int(-2..2))  // sand", self.saved(editor))

    def test_closing_asks_and_a_crash_loses_nothing(self):
        editor = self.start_with(WALL)
        editor.click("step wall/grit")
        editor.click("random/noise/cells")
        editor.key("ctrl+q")
        editor.click("Cancel##answer")
        until("the copy", lambda: list(self.folder.glob(".state/*/*.unsaved")))
        editor.process.kill()
        editor.process.wait()
        editor = self.start()
        editor.click("Recover##answer")
        self.assertEqual(editor.title(), "*r.recipe - Leaven")
        self.assertIn("8 + int(-2..2)", self.saved(editor))

    def test_a_guns_wiggle(self):
        editor = self.start_from("guns")
        editor.scroll_to("step gun/grip", "steps")
        editor.click("step gun/grip")
        editor.click("vertex toe")
        editor.drag_by("wiggle to", 0, 30)
        self.assertRegex(self.saved(editor, "guns.recipe"), r"toe: \[-3 ~ 2, 15\.\.2[2-9]\]")

    def test_seeds_are_kept_ranked_bred_and_saved(self):
        editor = self.start_from("sprite")
        self.saved(editor, "sprite.recipe")
        editor.click("Seeds")
        for number in (2, 5):
            editor.click(f"Keep##variant {number}")
        editor.click("Rank")
        editor.click("left rival")
        editor.click("Breed")
        editor.click("Keep##variant 1")
        editor.click("Save seeds…")
        editor.click("Save##file")
        files = self.leaven("sprite.recipe", "-", stdin=(self.folder / "gem.seeds").read_text())
        self.assertEqual(files, ["gem-color-5.png", "gem-color-2.png"])
        self.assertEqual(len(self.leaven("gem_kept.recipe")), 1)

    def test_a_flock_gets_an_obstacle(self):
        editor = self.start_from("flock")
        editor.click("Pause###play")
        editor.click("+ Round obstacle")
        editor.drag(editor.place("picture", 0.25, 0.4), editor.place("picture", 0.35, 0.4))
        self.assertRegex(self.saved(editor, "flock.recipe"), r"obstacle\(spot\(\[(29|30)[.\d]*, (29|30)[.\d]*\], 1[12]")


if __name__ == "__main__":
    with display():
        unittest.main(argv=sys.argv[:1] + sys.argv[2:], verbosity=2)
