"""Times the window's frames while it renders at 4096 pixels, and at rest: frames.py BUILD_FOLDER"""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from driver import Editor, display, xdotool

SAMPLES = Path(__file__).parents[2] / "samples/materials"


def gaps_while(editor, goes_on):
    """In milliseconds. The mouse keeps moving, since a window with nothing to do draws nothing."""
    times = []
    last = None
    while goes_on(len(times)):
        frame = editor.state()[0]
        if frame != last:
            times.append(time.perf_counter())
            xdotool("mousemove", 700 + len(times) % 9, 300)
        last = frame
        time.sleep(0.002)
    return [1000 * (after - before) for before, after in zip(times, times[1:])]


def report(title, gaps):
    print(f"{title}: {len(gaps)} frames in {sum(gaps):.0f} ms, "
          f"median {statistics.median(gaps):.0f} ms, longest {max(gaps):.0f} ms")


with display(), tempfile.TemporaryDirectory() as folder:
    for name in ("bricks", "gravel"):
        recipe = shutil.copy(SAMPLES / f"{name}.recipe", folder)
        with Editor(Path(sys.argv[1]) / "leaven-editor", folder, recipe) as editor:
            report(f"{name}, at rest", gaps_while(editor, lambda count: count < 60))
            editor.click("width")
            editor.point(editor.place("row 4096 px"))
            xdotool("click", 1)
            report(f"{name}, at 4096", gaps_while(editor, lambda count: count < 5 or editor.state()[1]))
