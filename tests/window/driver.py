"""Works leaven-editor as a person does, with xdotool's mouse and keys, in a real window on a display of its own."""

import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from PIL import ImageGrab

PATIENCE = 120  # seconds; no check depends on speed


@contextmanager
def display(size="1440x900"):
    """Starts Xvfb on a free display, and points DISPLAY at it."""
    server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", f"{size}x24"],
                              stdout=subprocess.PIPE, text=True)
    try:
        os.environ["DISPLAY"] = ":" + server.stdout.readline().strip()
        yield
    finally:
        server.terminate()
        server.wait()


def xdotool(*words):
    return subprocess.run(["xdotool", *map(str, words)], check=True, stdout=subprocess.PIPE, text=True).stdout


def until(what, condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.01)
    return result


class Editor:
    """The window fills the display, so its coordinates are the screen's."""

    def __init__(self, program, folder, *arguments):
        self.posts = Path(folder) / ".signposts"
        self.posts.unlink(missing_ok=True)
        environment = {"LEAVEN_EDITOR_SIGNPOSTS": str(self.posts), "XDG_STATE_HOME": str(Path(folder) / ".state"),
                       "SDL_VIDEODRIVER": "x11", "GDK_SCALE": "1"}
        self.process = subprocess.Popen([program, *arguments], cwd=folder, env=os.environ | environment)
        until("the window", lambda: self.posts.exists() or self.process.poll() is not None)
        self.frames(2)
        self.window = xdotool("search", "--sync", "--onlyvisible", "--name", "Leaven").split()[0]
        xdotool("windowfocus", "--sync", self.window)
        self.settle()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def state(self):
        """The frame's number, whether work is going on, and the box of each widget by name."""
        assert self.process.poll() is None, f"the editor ended with {self.process.returncode}"
        head, *lines = self.posts.read_text().splitlines()
        boxes = {}
        for name, *edges in (line.split("\t") for line in lines):
            boxes.setdefault(name, tuple(map(int, edges)))
        return int(head.split("\t")[0]), head.endswith("busy"), boxes

    def frames(self, count):
        first = self.state()[0]
        until("a frame", lambda: self.state()[0] >= first + count)

    def settle(self):
        self.frames(2)
        until("the work to end", lambda: not self.state()[1])
        self.frames(1)

    def shows(self, name):
        return name in self.state()[2]

    def box(self, name):
        return until(f"`{name}`", lambda: self.state()[2].get(name))

    def place(self, name, across=0.5, down=0.5):
        left, top, right, bottom = self.box(name)
        return round(left + across * (right - left)), round(top + down * (bottom - top))

    def point(self, place):
        xdotool("mousemove", *place)
        self.frames(2)

    def click(self, name, across=0.5, down=0.5, button=1, repeat=1):
        self.point(self.place(name, across, down))
        xdotool("click", "--repeat", repeat, "--delay", 30, button)
        self.settle()

    def drag(self, start, end):
        self.point(start)
        xdotool("mousedown", 1)
        self.frames(2)
        for share in (0.3, 0.6, 1):
            self.point([round(a + share * (b - a)) for a, b in zip(start, end)])
        xdotool("mouseup", 1)
        self.settle()

    def drag_by(self, name, across, down):
        x, y = self.place(name)
        self.drag((x, y), (x + across, y + down))

    def scroll_to(self, name, pane):
        """Turns the wheel until the widget is wholly in the pane."""
        _, top, _, bottom = self.box(pane)
        for _ in range(100):
            box = self.state()[2].get(name)
            if box and top <= box[1] and box[3] <= bottom:
                return
            xdotool("mousemove", *self.place(pane, 0.01), "click", 4 if box and box[1] < top else 5)
            self.frames(2)
        raise AssertionError(f"`{name}` is not in `{pane}`")

    def key(self, keys):
        """Modifiers stay down for some frames, as fingers do."""
        *modifiers, key = keys.split("+")
        for modifier in modifiers:
            xdotool("keydown", modifier)
        xdotool("key", key)
        self.frames(2)
        for modifier in modifiers:
            xdotool("keyup", modifier)
        self.settle()

    def type(self, text):
        xdotool("type", "--delay", 30, "--", text)
        self.settle()

    def title(self):
        return xdotool("getwindowname", self.window).strip()

    def screenshot(self, name=None):
        return ImageGrab.grab(name and self.box(name), xdisplay=os.environ["DISPLAY"])
