"""Takes the manual's picture of the editor: picture.py BUILD_FOLDER OUT.png"""

import sys
import tempfile
from pathlib import Path

from driver import Editor, display

with display(), tempfile.TemporaryDirectory() as folder, Editor(Path(sys.argv[1]) / "leaven-editor", folder) as editor:
    editor.click("sample bricks")
    editor.click("step bricks/wall/bricks")
    editor.click("Lit##view")
    editor.point((900, 890))
    editor.screenshot().save(sys.argv[2], optimize=True)
