"""python3 -m unittest tools.lint.includes_test"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).with_name("includes.py")
HEADERS = """formats/hash.hpp formats/manual.hpp formats/files/picture.hpp formats/readers/obj.hpp vm/call.hpp
    compiler/ir.hpp runtime/worker.hpp runtime/include/leaven.h runtime/include/leaven.hpp tools/cli/input.hpp
    tools/editor/model/text.hpp tools/editor/ui/desk.hpp""".split()


def lint(name: str, header: str) -> tuple[int, str]:
    with tempfile.TemporaryDirectory() as root:
        for each, text in [(each, "") for each in HEADERS] + [(name, f"// A file.\n#include {header}\n")]:
            Path(root, each).parent.mkdir(parents=True, exist_ok=True)
            Path(root, each).write_text(text, encoding="utf-8")
        done = subprocess.run([sys.executable, SCRIPT, root], capture_output=True, text=True)
    return done.returncode, done.stderr


class Includes(unittest.TestCase):
    def test_allows_those_that_point_down(self) -> None:
        for name, header in [
            ("vm/a.cpp", '"formats/hash.hpp"'),
            ("vm/a.cpp", "<algorithm>"),
            ("runtime/a.cpp", '"leaven.h"'),
            ("compiler/a.cpp", '"formats/readers/obj.hpp"'),
            ("tools/editor/ui/a.cpp", '"tools/editor/model/text.hpp"'),
            ("tools/editor/ui/a.cpp", "<imgui.h>"),
        ]:
            with self.subTest(name=name, header=header):
                self.assertEqual(lint(name, header), (0, ""))

    def test_names_the_line_of_any_other(self) -> None:
        for name, header in [
            ("formats/a.hpp", '"vm/call.hpp"'),
            ("formats/a.hpp", '"formats/files/picture.hpp"'),
            ("formats/files/a.cpp", '"leaven.hpp"'),
            ("vm/a.cpp", '"leaven.h"'),
            ("vm/a.cpp", '"formats/manual.hpp"'),
            ("vm/a.cpp", '"../compiler/ir.hpp"'),
            ("vm/a.cpp", "<string>"),
            ("runtime/a.cpp", "<compiler/ir.hpp>"),
            ("runtime/a.cpp", '"formats/readers/obj.hpp"'),
            ("runtime/a.cpp", '"leaven.hpp"'),
            ("compiler/a.cpp", '"runtime/worker.hpp"'),
            ("tools/editor/model/a.cpp", '"tools/editor/ui/desk.hpp"'),
            ("tools/editor/model/a.cpp", '"tools/cli/input.hpp"'),
            ("tools/editor/model/a.cpp", "<imgui.h>"),
            ("samples/a.c", '"runtime/worker.hpp"'),
        ]:
            with self.subTest(name=name, header=header):
                status, text = lint(name, header)
                self.assertEqual(status, 1)
                self.assertRegex(text, f"^{name}:2: error: .* may not include {header[1:-1]}$")

    def test_refuses_a_folder_that_has_no_rule(self) -> None:
        status, text = lint("tools/new/a.cpp", "<vector>")
        self.assertEqual(status, 1)
        self.assertIn("in no layer", text)
